import { listed } from '../../support/text';
import { pointerOf } from '../tools/tool-access';
import type { Draft } from './finding';
import { hasServerSearch, lockedCapabilities, OBSCURED } from './gates';
import { withLibraryAdvice } from './library-advice';
import type { RequestContext, Rule } from './rule';

const WAYS = {
  callable: {
    state: 'callable',
    how: 'can be called',
    fix: 'Leave the tool out until its capability loads, then reveal it in the history.',
  },
  searchable: {
    state: 'deferred',
    how: 'can be found by the server-side search',
    fix: 'Search on the client, or declare the tool only once its capability loads.',
  },
};

function judge(context: RequestContext): Draft[] {
  const { view, isNew, offerChanged } = context;
  if (!offerChanged) return [];
  const ways = Object.entries(WAYS).filter(([cause]) => cause === 'callable' || hasServerSearch(context));
  return lockedCapabilities(context).flatMap(([{ id }, offered]) =>
    ways.flatMap(([cause, { state, how, fix }]): Draft | [] => {
      const exposed = offered.filter(([name, access]) => access.state === state && isNew(`exposed ${name}`));
      const first = exposed[0]?.[1];
      if (!first) return [];
      const message = `Before ${id} loads, ${listed(exposed.map(([name]) => name))} ${how}.${view.obscured ? ` ${OBSCURED}` : ''}`;
      return {
        cause,
        severity: view.obscured ? 'warning' : 'error',
        pointer: pointerOf(first.available ?? first.declared),
        message,
        fix: withLibraryAdvice(fix, 'exposed', context),
      };
    }),
  );
}

export const gatedToolExposed: Rule = {
  summary: 'A gated tool can be called or found before its capability loads.',
  explanation: [
    "The model can then use the tool without the capability's instructions. A capability counts as loaded once the conversation holds a loader call naming it, and that call's result. Where server-held history hides whether it did, this is a warning.",
  ],
  causes: {
    callable: 'The tool is callable.',
    searchable: 'The tool is deferred beside a server-side search, which can find any deferred entry.',
  },
  judge,
};
