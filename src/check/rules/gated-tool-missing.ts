import { FORMATS } from '../../formats';
import { listed } from '../../support/text';
import type { Draft } from './finding';
import { gatedNames, hasServerSearch, offeredAs } from './gates';
import { withLibraryAdvice } from './library-advice';
import type { RequestContext, Rule } from './rule';

function judge(context: RequestContext): Draft[] {
  const { scenario, request, view, isNew, offerChanged } = context;
  if (!scenario || !offerChanged) return [];
  const { history, format } = request.prompt;
  return scenario.capabilities.flatMap((capability): Draft | [] => {
    const result = view.loaded.get(capability.id);
    if (result === undefined) return [];
    const lacking = gatedNames(capability).flatMap((pattern) => {
      const offered = offeredAs(pattern, view.access, scenario);
      return offered.length ? offered.filter(([, { state }]) => state !== 'callable').map(([name]) => name) : pattern;
    });
    const missing = lacking.filter((name) => isNew(`missing ${name}`));
    if (!missing.length) return [];
    const findable = hasServerSearch(context) && missing.every((name) => view.access.get(name)?.state === 'deferred');
    const called = history.blocks.some(({ kind, name = '' }) => kind === 'call' && missing.includes(name));
    const doubt = view.obscured
      ? ' The server holds history that was not recorded, so the reveal may be out of sight.'
      : findable && !called
        ? ' The model would have to find it with a search first.'
        : '';
    const fix = `Reveal its tools right after the loader's result, and keep that in the history. ${FORMATS[format].advice.addTool}`;
    return {
      severity: doubt ? 'warning' : 'error',
      pointer: history.pointer(result < 0 ? history.blocks.length : result),
      message: `${capability.id} has loaded, but ${listed(missing)} cannot be called.${doubt}`,
      fix: withLibraryAdvice(fix, 'missing', context),
    };
  });
}

export const gatedToolMissing: Rule = {
  summary: 'A gated tool is not callable after its capability loads.',
  explanation: [
    'The prefix can be perfectly stable while the reveal is dropped on the way: by a client library that does not know the item, by a proxy, or by a history that was saved without it. It is a warning where a server-side search could still find the tool, or where server-held history hides the reveal.',
  ],
  judge,
};
