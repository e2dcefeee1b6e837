// Writes each request as an edit of the one before. recordings/snapshot.ts reads it back.

import { FORMATS } from '../formats';
import { eachElement, eachMember, endOfValue, OPEN_ARRAY, OPEN_OBJECT, skipSpace } from '../json/spans';
import { stringify } from '../json/value';
import { blockReference, SNAPSHOT_VERSION, type SnapshotHeader } from '../recordings/snapshot';
import { gapsBetween } from '../support/sequence';
import type { Capture } from '../wire/capture';

/** Lists of tools that lie deeper than the top level. */
const NESTED_LISTS = /^(toolConfig|tool_config|tools|functionDeclarations|function_declarations)$/;
const ANSWER_REFERENCES = Object.values(FORMATS).flatMap(({ shape }) => shape.answerReferences ?? []);
const NEEDS_RESPONSES = new RegExp(`"(${ANSWER_REFERENCES.join('|')})"`);

/** The offsets at which to cut a body so that each tool and message is a block. `known` ends elements unread. */
function cutsIn(body: Buffer, known: Map<number, number>): { cuts: number[]; elements: Map<number, number> } {
  const cuts: number[] = [];
  const elements = new Map<number, number>();
  const members = (start: number, depth: number): number =>
    eachMember(body, start, (key, at) => {
      const opens = !depth || NESTED_LISTS.test(key);
      if (opens && body[at] === OPEN_ARRAY) return list(at, depth);
      const end =
        opens && depth < 2 && NESTED_LISTS.test(key) && body[at] === OPEN_OBJECT
          ? members(at, depth + 1)
          : endOfValue(body, at);
      if (!depth) cuts.push(end);
      return end;
    });
  const list = (start: number, depth: number): number => {
    cuts.push(start + 1);
    return eachElement(body, start, (at) => {
      const declares = depth < 1 && /^\{\s*"function_?[dD]eclarations"/.test(body.toString('latin1', at, at + 32));
      if (declares) return members(at, depth + 1);
      const end = known.get(at) ?? endOfValue(body, at);
      elements.set(at, end);
      cuts.push(end);
      return end;
    });
  };
  members(skipSpace(body, 0), 0);
  return { cuts: [...cuts, body.length], elements };
}

type RequestLine = Pick<Capture, 'step' | 'restart' | 'script' | 'conversation' | 'response'>;

export class SnapshotWriter {
  private readonly lines: (string | RequestLine)[];
  private readonly written = new Set<string>();
  private blocks: Buffer[] = [];
  private elements = new Map<number, number>();
  private destination = '';
  private needsResponses = false;

  constructor(header: SnapshotHeader) {
    this.lines = [`wirecheck snapshot ${SNAPSHOT_VERSION}`, `for ${JSON.stringify(header)}`];
  }

  add({ body, url, headers, step, restart, script, conversation, response }: Capture): void {
    // The user agent changes with every release of a client library, and the prompt does not.
    const destination = JSON.stringify({ url, headers: { ...headers, 'user-agent': undefined } });
    this.lines.push('', { step, restart, script, conversation, response });
    if (destination !== this.destination) this.lines.push(`to ${destination}`);
    this.destination = destination;

    const blocks = this.split(body);
    for (const { beforeStart, beforeEnd, afterStart, afterEnd } of gapsBetween(
      this.blocks,
      blocks,
      (a, b) => a === b || a.equals(b),
    )) {
      // Counted from the end, the place of an appended message is the same whatever comes before it.
      this.lines.push(`@ ${this.blocks.length - beforeEnd} -${beforeEnd - beforeStart}`);
      for (const block of blocks.slice(afterStart, afterEnd)) this.lines.push(this.lineFor(block));
    }
    this.blocks = blocks;
  }

  text(): string {
    const requestLine = ({ response, ...place }: RequestLine): string =>
      `request ${stringify({ ...place, response: this.needsResponses && typeof response !== 'function' ? response : undefined })}`;
    return `${[...this.lines.map((line) => (typeof line === 'string' ? line : requestLine(line))), '', 'end'].join('\n')}\n`;
  }

  private split(body: Buffer): Buffer[] {
    const blocks: Buffer[] = [];
    let same = 0;
    for (const block of this.blocks) {
      if (same + block.length >= body.length || body.compare(block, 0, block.length, same, same + block.length) !== 0)
        break;
      blocks.push(block);
      same += block.length;
    }
    for (const [start, end] of this.elements) if (end >= same) this.elements.delete(start);
    const { cuts, elements } = cutsIn(body, this.elements);
    this.elements = elements;
    for (const cut of cuts) {
      if (cut <= same) continue;
      blocks.push(Buffer.from(body.subarray(same, cut)));
      same = cut;
    }
    return blocks;
  }

  private lineFor(block: Buffer): string {
    const text = block.toString();
    const reference = blockReference(block);
    if (this.written.has(reference) && text.length > 2 * reference.length) return `= ${reference}`;
    this.written.add(reference);
    this.needsResponses ||= NEEDS_RESPONSES.test(text);
    // Editors and git may change line ends and trailing space, so those are written as escapes.
    return /[\r\n]|\s$/.test(text) ? `" ${JSON.stringify(text)}` : `+ ${text}`;
  }
}
