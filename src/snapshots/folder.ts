// The folder behind `--snapshot`. Nothing but wirecheck's own snapshots is ever replaced or removed.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import type { Draft } from '../check/rules/finding';
import type { SnapshotCause } from '../check/rules/snapshot-changed';
import { disk, onFile } from '../files/read';
import { writeAtomically } from '../files/write';
import { type SnapshotHeader, snapshotHeader } from '../recordings/snapshot';
import type { Scenario } from '../scenario/scenario';
import type { CheckingOptions, RequestOutputOptions } from '../sources/options';
import { InputError } from '../support/input-error';
import type { Capture } from '../wire/capture';
import { snapshotChanges } from './changes';
import { EXTENSION, fileNamesOf, headerIn } from './header';
import { SnapshotWriter } from './writer';

const UPDATE_ADVICE = 'If that is meant, run again with --update and commit the snapshot.';

interface Recorded {
  header: SnapshotHeader;
  writer: SnapshotWriter;
  masks: RegExp[];
}

function finding(cause: SnapshotCause, file: string, message: string): Draft<SnapshotCause> {
  return { cause, severity: 'error', subject: basename(file), pointer: '', message };
}

export class SnapshotFolder {
  /** The snapshots that were there at the start. */
  readonly files: string[];
  private current: Recorded | undefined;
  private readonly taken = new Map<string, SnapshotHeader>();
  private readonly toWrite = new Map<string, string>();
  private readonly toRemove = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly scenarios: Scenario[],
    private readonly options: CheckingOptions & RequestOutputOptions,
  ) {
    const names = disk.kind(folder) ? onFile(folder, () => readdirSync(folder)) : [];
    this.files = names
      .filter((name) => name.endsWith(EXTENSION))
      .sort()
      .map((name) => join(folder, name))
      // A link may lead to nothing, or to itself.
      .filter((file) => existsSync(file));
  }

  add(capture: Capture): void {
    if (!this.current) {
      const { source = '', target, response } = capture;
      const scenario = relative(this.folder, source).replaceAll(sep, '/');
      const header: SnapshotHeader = { scenario, target, by: response === undefined ? 'simulate' : 'run' };
      const masks = this.scenarios.find((it) => it.source === source)?.masks ?? [];
      this.current = { header, masks, writer: new SnapshotWriter(header) };
    }
    this.current.writer.add(capture);
  }

  /** `isLast`: the scenario has run on all of its targets, so any other snapshot of it is obsolete. */
  async endRun(isLast: boolean): Promise<Draft<SnapshotCause>[]> {
    if (!this.current) return [];
    const { header, writer, masks } = this.current;
    this.current = undefined;
    const file = this.claim(header);
    const text = writer.text();
    const stored = existsSync(file) ? new TextDecoder().decode(onFile(file, () => readFileSync(file))) : undefined;
    const obsolete = isLast ? this.files.filter((other) => !this.taken.has(other) && isWrittenFor(other, header)) : [];
    const tolerance = { exact: header.by === 'simulate', exactBytes: this.options.bytes, masks };
    const compare = async (): Promise<Draft<SnapshotCause>[]> => {
      if (stored === undefined) return [finding('missing', file, `There is no snapshot ${file}.`)];
      return snapshotChanges(file, stored, text, tolerance);
    };

    if (!this.options.update) {
      const leftOver = obsolete.map((it) => finding('obsolete', it, `The scenario no longer has the target of ${it}.`));
      return [...(await compare()), ...leftOver].map((draft) => ({ ...draft, fix: UPDATE_ADVICE }));
    }
    // An agent's snapshot that still matches is left alone, or its fresh ids would fill every review.
    const mayStay = !tolerance.exact && snapshotHeader(stored ?? '')?.scenario === header.scenario;
    const stays = stored === text || (mayStay && (await compare().then(isEmpty, falseIfDamaged)));
    if (!stays) this.toWrite.set(file, text);
    for (const other of obsolete) this.toRemove.add(other);
    return [];
  }

  dropRun(): void {
    this.current = undefined;
  }

  commit(): void {
    for (const file of this.toRemove) onFile(file, () => rmSync(file));
    for (const [file, text] of this.toWrite) writeAtomically(file, text);
  }

  /** The file that this run has had so far, or else the first of its names that is free. */
  private claim(header: SnapshotHeader): string {
    const candidates = fileNamesOf(header).map((name) => {
      const file = join(this.folder, name);
      return { file, owner: this.taken.get(file) ?? headerIn(file) };
    });
    const open = candidates.filter(({ file }) => !this.taken.has(file));
    // A scenario that merely moved keeps its snapshot.
    const isFree = (owner?: SnapshotHeader): boolean =>
      !owner?.scenario || !existsSync(resolve(this.folder, owner.scenario));
    const chosen =
      open.find(({ owner }) => owner?.scenario === header.scenario) ?? open.find(({ owner }) => isFree(owner));
    const { file, owner } = chosen ?? (candidates[0] as (typeof candidates)[number]);
    if (!chosen) {
      // Two files never have one path, but all objects do.
      const isObject = owner?.scenario === header.scenario && owner.target === header.target;
      const reason = isObject
        ? 'scenarios that are given as objects share this name; give each its own snapshot folder, or save them as files'
        : `this name is taken by ${owner?.target} of ${owner?.scenario}; rename one, or use another folder`;
      throw new InputError(reason, { file });
    }
    if (!owner && existsSync(file))
      throw new InputError('this is not a wirecheck snapshot, so it will not be replaced', { file });
    this.taken.set(file, header);
    return file;
  }
}

/** A copy under a name of the user's own is theirs. */
function isWrittenFor(file: string, { scenario, by }: SnapshotHeader): boolean {
  const stored = headerIn(file);
  return stored?.scenario === scenario && stored.by === by && fileNamesOf(stored).includes(basename(file));
}

const isEmpty = (changes: unknown[]): boolean => !changes.length;

function falseIfDamaged(error: unknown): false {
  if (error instanceof InputError) return false;
  throw error;
}
