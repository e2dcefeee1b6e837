import { listed } from '../../support/text';
import { pointerOf, type ToolState } from '../tools/tool-access';
import { howToAddTool } from './break-advice';
import type { Draft } from './finding';
import { hasServerSearch, lockedCapabilities } from './gates';
import { withLibraryAdvice } from './library-advice';
import type { RequestContext, Rule } from './rule';
import { subjectOf } from './subject';

type Cause = 'callable' | 'searchable';

const WAYS: { cause: Cause; state: ToolState; how: string; fix(context: RequestContext): string }[] = [
  {
    cause: 'callable',
    state: 'callable',
    how: 'can be called',
    fix: (context) => `Make it callable only once its capability loads. ${howToAddTool('exposed', context)}`,
  },
  {
    cause: 'searchable',
    state: 'deferred',
    how: 'can be found by the server-side search',
    fix: (context) =>
      withLibraryAdvice(
        'Search on the client, or define the tool in the history once its capability loads, where the model takes that.',
        'exposed',
        context,
      ),
  },
];

const DOUBT = ' The server holds history that was not recorded, so the load may be out of sight.';

function judge(context: RequestContext): Draft<Cause>[] {
  const { view, isNew, offerChanged } = context;
  if (!offerChanged) return [];
  return lockedCapabilities(context).flatMap(([{ id }, offered]) =>
    WAYS.flatMap(({ cause, state, how, fix }): Draft<Cause> | [] => {
      if (cause === 'searchable' && !hasServerSearch(context)) return [];
      const exposed = offered.filter(([name, access]) => access.state === state && isNew(`exposed ${name}`));
      const first = exposed[0]?.[1];
      if (!first) return [];
      const names = exposed.map(([name]) => name);
      return {
        cause,
        severity: view.obscured ? 'warning' : 'error',
        subject: subjectOf(names),
        pointer: pointerOf(first.available ?? first.declared),
        message: `Before ${id} loads, ${listed(names)} ${how}.${view.obscured ? DOUBT : ''}`,
        fix: fix(context),
      };
    }),
  );
}

export const gatedToolExposed: Rule<Cause> = {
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
