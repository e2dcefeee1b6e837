// The folder behind `--snapshot`. Nothing but wirecheck's own snapshots is ever replaced or removed.
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, rmSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import type { Draft } from '../check/rules/finding';
import { disk, onFile } from '../files/read';
import { writeAtomically } from '../files/write';
import { tryParseJson } from '../json/parse';
import { asObject, type JsonObject } from '../json/value';
import { SNAPSHOT_HEADER } from '../recordings/snapshot';
import { InputError } from '../support/input-error';
import type { Capture } from '../wire/capture';
import { snapshotChanges } from './changes';
import { SnapshotWriter } from './writer';

const UPDATE_ADVICE = 'If that is meant, run again with --update and commit the snapshot.';

const EXTENSION = '.wire';

interface Header {
  /** The scenario's path, from the folder. */
  scenario: string;
  target?: string;
  by: 'simulate' | 'run';
}

function fileNameOf({ scenario, target = '', by }: Header): string {
  const parts = [basename(scenario).replace(/(\.scenario)?\.jsonc?$/i, ''), ...(by === 'run' ? [by] : []), target];
  return (
    parts
      .map((part) =>
        part
          .normalize()
          .replace(/[^\w.\u00c0-\uffff-]+/g, '-')
          .slice(0, 100),
      )
      .join('.')
      .toLowerCase() + EXTENSION
  );
}

/** Nothing for a file that is not a snapshot. */
function headerIn(file: string): JsonObject | undefined {
  if (disk.kind(file) !== 'file') return undefined;
  const head = Buffer.alloc(8192);
  const descriptor = onFile(file, () => openSync(file, 'r'));
  const [first = '', second = ''] = new TextDecoder()
    .decode(head.subarray(0, readSync(descriptor, head)))
    .split(/\r?\n/);
  closeSync(descriptor);
  return SNAPSHOT_HEADER.test(first) ? asObject(tryParseJson(second.replace(/^for /, ''))) : undefined;
}

export class SnapshotFolder {
  /** The snapshots that were there at the start. */
  readonly files: string[];
  private current: { header: Header; writer: SnapshotWriter } | undefined;
  private readonly taken = new Map<string, Header>();
  private readonly toWrite = new Map<string, string>();
  private readonly toRemove: string[] = [];

  constructor(
    private readonly folder: string,
    private readonly update: boolean,
  ) {
    const names = disk.kind(folder) ? onFile(folder, () => readdirSync(folder)) : [];
    this.files = names
      .filter((name) => name.endsWith(EXTENSION))
      .sort()
      .map((name) => join(folder, name));
  }

  add(capture: Capture): void {
    if (!this.current) {
      const scenario = relative(this.folder, capture.source ?? '').replaceAll(sep, '/');
      const header: Header = {
        scenario,
        target: capture.target,
        by: capture.response === undefined ? 'simulate' : 'run',
      };
      this.current = { header, writer: new SnapshotWriter(header) };
    }
    this.current.writer.add(capture);
  }

  /** `isLast`: the scenario has run on all of its targets, so any other snapshot of it is obsolete. */
  async endRun(isLast: boolean): Promise<Draft[]> {
    if (!this.current) return [];
    const { header, writer } = this.current;
    this.current = undefined;
    const file = this.claim(header);
    const text = writer.text();
    const stored = existsSync(file) ? new TextDecoder().decode(onFile(file, () => readFileSync(file))) : undefined;
    const obsolete = isLast
      ? this.files.filter((other) => !this.taken.has(other) && this.belongsTo(other, header))
      : [];
    if (this.update) {
      if (stored !== text) this.toWrite.set(file, text);
      this.toRemove.push(...obsolete);
      return [];
    }
    const finding = (cause: string, message: string): Draft => ({
      cause,
      severity: 'error',
      pointer: '',
      message,
      fix: UPDATE_ADVICE,
    });
    return [
      ...(stored === undefined
        ? [finding('missing', `There is no snapshot ${file}.`)]
        : (await snapshotChanges(file, stored, text)).map((change) => ({ ...change, fix: UPDATE_ADVICE }))),
      ...obsolete.map((other) => finding('obsolete', `The scenario no longer has the target of ${other}.`)),
    ];
  }

  commit(): void {
    for (const [file, text] of this.toWrite) writeAtomically(file, text);
    for (const file of this.toRemove) onFile(file, () => rmSync(file));
  }

  private belongsTo(file: string, { scenario, by }: Header): boolean {
    const stored = headerIn(file);
    return stored?.scenario === scenario && stored.by === by;
  }

  private claim(header: Header): string {
    const file = join(this.folder, fileNameOf(header));
    const stored = headerIn(file);
    if (!stored && existsSync(file))
      throw new InputError('this is not a wirecheck snapshot, so it will not be replaced', { file });
    // A scenario that merely moved keeps its snapshot.
    const rival =
      stored && stored.scenario !== header.scenario && existsSync(resolve(this.folder, String(stored.scenario)));
    const other = this.taken.get(file) ?? (rival ? stored : undefined);
    if (other)
      throw new InputError(
        `this name is taken by ${other.target} of ${other.scenario}; rename one, or use another folder`,
        { file },
      );
    this.taken.set(file, header);
    return file;
  }
}
