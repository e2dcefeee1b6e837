// The snapshot file: each request as an edit of the one before, so that a block is written once. docs/diff.md has the
// format.

import { tryParseJson } from '../json/parse';
import { asNumber, asObject, asString, type JsonObject } from '../json/value';
import { LIMITS } from '../support/limits';
import type { Capture } from '../wire/capture';
import { type Batches, headersOf, RecordingError, restartOf } from './entry';
import type { Window } from './window';

export const SNAPSHOT_VERSION = 1;
export const SNAPSHOT_HEADER = /^wirecheck snapshot (\d+)\b/;

export interface SnapshotHeader {
  /** The scenario's path, from the snapshot's folder. */
  scenario: string;
  target?: string;
  by: 'simulate' | 'run';
}

/** Nothing if the text does not start a snapshot. */
export function snapshotHeader(text: string): SnapshotHeader | undefined {
  const [first = '', second = ''] = text.split(/\r?\n/, 2);
  if (!SNAPSHOT_HEADER.test(first)) return undefined;
  const { scenario, target, by } = asObject(tryParseJson(second.replace(/^for /, '')));
  return { scenario: asString(scenario) ?? '', target: asString(target), by: by === 'run' ? by : 'simulate' };
}

/** Names a block that an earlier line of the file holds. */
export function blockReference(block: string | Buffer): string {
  return process.getBuiltinModule('node:crypto').hash('sha1', block, 'hex').slice(0, 12);
}

class SnapshotReader {
  private blocks: Buffer[] = [];
  private readonly known = new Map<string, Buffer>();
  private envelope: JsonObject = {};
  private request: JsonObject | undefined;
  private requestLine = 0;
  private cursor = 0;

  /** Returns the request that this line ends, if it ends one. */
  read(text: string, line: number): Capture | undefined {
    const [, word = '', rest = ''] = /^(\S*) ?(.*)$/s.exec(text) ?? [];
    const damaged = (): Error => new RecordingError('the snapshot is damaged here; write it again with --update', line);
    const json = (): JsonObject => {
      const value = tryParseJson(rest);
      if (asObject(value) !== value) throw damaged();
      return asObject(value);
    };
    if (word === 'request' || word === 'end') {
      const finished = this.finish();
      [this.request, this.requestLine] = [word === 'end' ? undefined : json(), line];
      return finished;
    }
    if (word === 'for' || word === 'to') this.envelope = { ...this.envelope, ...json() };
    else if (word === '@') {
      const [, fromEnd, removed] = /^(\d+) -(\d+)$/.exec(rest) ?? [];
      this.cursor = this.blocks.length - Number(fromEnd) - Number(removed);
      if (!(this.cursor >= 0)) throw damaged();
      this.blocks.splice(this.cursor, Number(removed));
    } else if (word) {
      const written = word === '+' ? rest : word === '"' ? asString(tryParseJson(rest)) : undefined;
      const block = written === undefined ? (word === '=' ? this.known.get(rest) : undefined) : Buffer.from(written);
      if (!block) throw damaged();
      if (word !== '=') this.known.set(blockReference(block), block);
      this.blocks.splice(this.cursor++, 0, block);
    }
    return undefined;
  }

  private finish(): Capture | undefined {
    if (!this.request) return undefined;
    const { scenario, target, url, headers } = this.envelope;
    const { step, restart, script, conversation, status, response } = this.request;
    if (this.blocks.reduce((size, { length }) => size + length, 0) > LIMITS.entryBytes) {
      throw new RecordingError('this request is larger than the limit', this.requestLine);
    }
    return {
      body: Buffer.concat(this.blocks),
      source: asString(scenario),
      target: asString(target),
      url: asString(url),
      headers: headersOf(headers),
      step: asNumber(step),
      restart: restartOf(restart),
      script: asString(script),
      conversation: asString(conversation),
      status: asNumber(status),
      response,
      line: this.requestLine,
    };
  }
}

export function* snapshotCaptures(text: string): Generator<Capture> {
  const lines = text.trimEnd().split(/\r?\n/);
  const version = Number(SNAPSHOT_HEADER.exec(lines[0] ?? '')?.[1]);
  if (version !== SNAPSHOT_VERSION)
    throw new RecordingError(`this is a snapshot of version ${version}; upgrade wirecheck to read it`, 1);
  const reader = new SnapshotReader();
  for (let index = 1; index < lines.length; index++) {
    const capture = reader.read(lines[index] as string, index + 1);
    if (capture) yield capture;
  }
  if (lines.at(-1) !== 'end') throw new RecordingError('the snapshot is cut off before its end', lines.length);
}

export async function* readSnapshot(window: Window): Batches {
  yield snapshotCaptures((await window.rest('the snapshot')).toString());
}
