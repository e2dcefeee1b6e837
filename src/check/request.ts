import { bytesPerToken } from '../providers/tokens';
import type { Block } from '../wire/block';
import type { Capture } from '../wire/capture';
import type { Answer, Head, Prompt } from '../wire/prompt';

/** One request, read, with what is known of its place in a conversation. */
export interface CheckedRequest extends Head, Pick<Capture, 'step' | 'time' | 'restart' | 'conversation'> {
  /** Its position from 1 among the entries of its file. */
  number: number;
  /** The piece store's clock when it was read. */
  tick: number;
  prompt: Prompt;
  answer?: Answer;
  /** The request whose history the server holds for this one. */
  continues?: CheckedRequest;
}

/** The history as far as the client wrote it, which for a server-held one spans several requests. */
export function writtenHistory(request: CheckedRequest): { blocks: Block[]; heldFrom?: number } {
  if (!request.continues) return { blocks: request.prompt.history.blocks };
  const chain: Block[][] = [];
  for (let link: CheckedRequest | undefined = request; link; link = link.continues)
    chain.push(link.prompt.history.blocks);
  const root = chain.pop() as Block[];
  const later = chain.reverse().flatMap((blocks) => blocks.filter(({ role }) => role !== 'model'));
  return { blocks: [...root, ...later], heldFrom: root.length };
}

export function estimateTokens(weight: number, { model }: Prompt): number {
  return Math.round(weight / bytesPerToken(model));
}

export function weightOf({ tools, system, prompt }: CheckedRequest): number {
  return tools.weight + system.weight + prompt.history.weight;
}
