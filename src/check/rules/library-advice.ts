// The stable way to unlock tools, in the words of the library that sent the request. Source: the requests that each
// library, at the versions named in docs/real-agents.md, sent to a scripted provider.
import { BETAS } from '../../formats/anthropic/betas';
import type { Service } from '../../providers';
import type { FormatName } from '../../providers/format-names';
import type { RequestContext } from './rule';

/** A cause of `prefix-break`, or a gating fault. */
export type Fault = 'tool-added' | 'history-dropped' | 'exposed' | 'missing';

interface Advice {
  userAgent: RegExp;
  formats?: FormatName[];
  /** Whether the model and its host take what the text advises. */
  suits?(service: Service): boolean;
  faults: Fault[];
  text: string;
}

const AI_SDK = /\bai-sdk\//;
const AGENTS_SDK = /^Agents\/JavaScript/;
const LANGCHAIN = /^langchainjs/;

/** The first match is used. */
const ADVICE: Advice[] = [
  {
    userAgent: AI_SDK,
    formats: ['responses'],
    faults: ['tool-added', 'exposed', 'missing'],
    text: 'In the AI SDK, do not use activeTools: give the tool providerOptions.openai.omitFromRequestTools, stop the loop after the load, and save a system message with providerOptions.openai.additionalTools. That takes ai 7; ai 6 ignores both options.',
  },
  {
    userAgent: AI_SDK,
    formats: ['anthropic'],
    suits: ({ facts }) => facts.toolChanges === 'reference' || facts.toolChanges === 'definition',
    faults: ['tool-added', 'missing'],
    text: `In the AI SDK, do not use activeTools: give the tool providerOptions.anthropic.deferLoading, stop the loop after the load, and save a system message with providerOptions.anthropic.toolChanges. That adds betas, so list mid-conversation-system-2026-04-07 and ${BETAS.toolChanges} in providerOptions.anthropic.anthropicBeta from the first request.`,
  },
  {
    userAgent: AI_SDK,
    formats: ['anthropic'],
    suits: ({ facts }) => facts.toolSearch,
    faults: ['tool-added', 'missing'],
    text: `In the AI SDK, do not use activeTools: give the tool providerOptions.anthropic.deferLoading, and have the loader's toModelOutput return content with a "custom" part whose providerOptions.anthropic is {type: "tool-reference", toolName}.`,
  },
  {
    userAgent: AI_SDK,
    faults: ['tool-added'],
    text: 'In the AI SDK, activeTools changes the list that is sent.',
  },
  {
    userAgent: AI_SDK,
    faults: ['history-dropped'],
    text: 'In the AI SDK, a message that prepareStep adds never reaches the saved history: stop the loop and add it there.',
  },
  {
    userAgent: AGENTS_SDK,
    formats: ['responses'],
    suits: ({ facts, route }) => facts.toolSearch && route.toolSearch === true,
    faults: ['tool-added'],
    text: 'In the Agents SDK, isEnabled changes the list that is sent. Declare the tools with deferLoading, and gate them inside a toolSearchTool with execution "client". The model then has to search after the load, so allow gated-tool-missing.',
  },
  {
    userAgent: AGENTS_SDK,
    faults: ['tool-added'],
    text: 'In the Agents SDK, isEnabled changes the list that is sent.',
  },
  {
    userAgent: LANGCHAIN,
    formats: ['responses'],
    faults: ['tool-added', 'exposed', 'missing'],
    text: "In LangChain, have wrapModelCall always leave the tool out of tools, and put a SystemMessage with an additional_tools block after the loader's result on every call. @langchain/openai 1.5.8 drops that block; 1.8.5 sends it.",
  },
  {
    userAgent: LANGCHAIN,
    faults: ['tool-added'],
    text: 'In LangChain, middleware that filters request.tools changes the list that is sent.',
  },
  {
    // LangChain's Anthropic client keeps the SDK's own user agent.
    userAgent: /^Anthropic\/JS/,
    formats: ['anthropic'],
    // Both ways send the definition in the history.
    suits: ({ facts, route }) => facts.toolChanges === 'definition' && route.addsTools !== 'by-reference',
    faults: ['tool-added', 'exposed', 'missing'],
    text: `With the SDK's tool runner, call runner.addTools on the load and again on each later runner, and never list the tool under tools. With LangChain, have wrapModelCall put a SystemMessage with a tool_addition after the loader's result on every call. Either way, send the beta ${BETAS.inlineTools} from the first request.`,
  },
];

/** `fix`, followed by what it comes to in the sender's library, if the user agent shows which that is. */
export function withLibraryAdvice(fix: string, fault: Fault, { userAgent = '', request }: RequestContext): string {
  const advice = ADVICE.find(
    (it) =>
      it.faults.includes(fault) &&
      it.userAgent.test(userAgent) &&
      (it.formats?.includes(request.prompt.format) ?? true) &&
      (it.suits?.(request.prompt) ?? true),
  );
  return advice ? `${fix} ${advice.text}` : fix;
}
