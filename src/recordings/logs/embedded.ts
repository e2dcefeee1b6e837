// Finds JSON in a line of text:
//   10:00:00 INFO sending {"model":…} took=2s
//   level=info body="{\"model\":…}"
//   llm call  messages=[{'role': …}] model=gpt-5
//   Request options: {'json_data': {'model': …}}
//   body=b'{"model":…}'
import { BACKSLASH, endOfValue, OPEN_ARRAY, OPEN_OBJECT, QUOTE, skipSpace } from '../../json/spans';
import { bytesLiteral, isSourceCode, pairsToJson, pythonToJson } from './python';

const PART_AS_PAIR = /\b(messages|contents|input|tools|system)=\[$/;
const APOSTROPHE = 0x27;
const LETTER_B = 0x62;

/** A list of messages or a body, in JSON, in a JSON string, or as Python and Node print it. */
const REQUEST_LIKE =
  /\b(messages|contents|input)[\\"']*\s*[:=]\s*[\\"']*\[|"(body|postData)"\s*:|\brole[\\"']+\s*:\s*[\\"']+(user|system)\b/;

/** Whether text that cannot be read was meant to hold a request. */
export function looksLikeRequest(text: Buffer): boolean {
  return REQUEST_LIKE.test(text.toString('latin1'));
}

/** Messages as Node or a Python class prints them, which cannot be read back. */
export function isPrintedRequest(text: Buffer): boolean {
  return /\b(messages|contents|input)'?\s*[:=]\s*\[\s*(Array\]|\[Object\]|\{ role:|\w+\((role|content)=)/.test(
    text.toString('latin1'),
  );
}

/** A run of a chat model as LangChain traces it: a batch of lists of its own message objects. */
export function isLangChainRun(record: Buffer): boolean {
  return (
    record.includes('langchain') &&
    /"messages\\?":\s*\[\s*\[\s*\{\s*\\?"(lc|id|kwargs)\\?"/.test(record.toString('latin1'))
  );
}

/** Whether damaged JSON was a request, which may be cut before its messages. */
export function mayBeRequest(json: Buffer): boolean {
  return looksLikeRequest(json) || /"(model|max_tokens|tools)\\*"/.test(json.toString('latin1'));
}

/** Where the next JSON object starts, or a list or string that holds one. A Python dict is first written out as JSON. */
export function nextJson(text: Buffer, from: number): [text: Buffer, start: number] | undefined {
  for (let at = text.indexOf(OPEN_OBJECT, from); at >= 0; at = text.indexOf(OPEN_OBJECT, at + 1)) {
    const next = text[skipSpace(text, at + 1)];
    if (text[at - 1] === OPEN_ARRAY && PART_AS_PAIR.test(text.toString('latin1', Math.max(0, at - 12), at)))
      return isSourceCode(text.toString('utf8', at - 1))
        ? undefined
        : [Buffer.from(pairsToJson(text.toString('utf8', from))), 0];
    const isInBytes = next === QUOTE && text[at - 1] === APOSTROPHE && text[at - 2] === LETTER_B;
    const literal = isInBytes && bytesLiteral(text.toString('latin1', at - 2));
    if (literal && mayBeRequest(literal)) return [literal, 0];
    if (next === QUOTE) return [text, at > from && text[at - 1] === OPEN_ARRAY ? at - 1 : at];
    if (next === BACKSLASH && at > from && text[at - 1] === QUOTE) return [text, at - 1];
    if (next === APOSTROPHE) {
      const dict = looksLikeRequest(text) && text.toString('utf8', at);
      return dict && !isSourceCode(dict) ? [Buffer.from(pythonToJson(dict)), 0] : undefined;
    }
  }
  return undefined;
}

/** Each JSON value in the text. Throws a `JsonError` at one that is cut off. */
export function* jsonIn(text: Buffer): Generator<[text: Buffer, start: number]> {
  for (let found = nextJson(text, 0); found; found = nextJson(found[0], endOfValue(...found))) yield found;
}
