import { listed } from '../../support/text';
import { howToAddTool } from './break-advice';
import type { Draft } from './finding';
import { capabilitiesOf, hasServerSearch, offeredAs } from './gates';
import type { RequestContext, Rule } from './rule';
import { subjectOf } from './subject';

function judge(context: RequestContext): Draft<never>[] {
  const { request, view, isNew, offerChanged } = context;
  if (!offerChanged) return [];
  const { history } = request.prompt;
  return capabilitiesOf(context).flatMap((capability): Draft<never> | [] => {
    const result = view.loaded.get(capability.id);
    if (result === undefined || capability.reveal === 'search') return [];
    if (view.isBystander && !capability.tools.some((tool) => offeredAs(tool, context)?.length)) return [];
    const lacking = capability.tools.flatMap((tool) => {
      const offered = offeredAs(tool, context);
      if (!offered) return [];
      return offered.length ? offered.filter(([, { state }]) => state !== 'callable').map(([name]) => name) : tool.name;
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
    return {
      severity: doubt ? 'warning' : 'error',
      subject: subjectOf(missing),
      pointer: history.pointer(result < 0 ? history.blocks.length : result),
      message: `${capability.id} has loaded, but ${listed(missing)} cannot be called.${doubt}`,
      fix: `Make its tools callable right after the loader's result, and keep them so. ${howToAddTool('missing', context)}`,
    };
  });
}

export const gatedToolMissing: Rule<never> = {
  summary: 'A gated tool is not callable after its capability loads.',
  explanation: [
    'The prefix can be perfectly stable while the reveal is dropped on the way: by a client library that does not know the item, by a proxy, or by a history that was saved without it. It is a warning where a server-side search could still find the tool, or where server-held history hides the reveal.',
  ],
  judge,
};
