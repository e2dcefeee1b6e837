// What a record says of its request, from the fields around it: the nearest field with a fitting name wins.
import { OPEN_OBJECT, QUOTE } from '../../json/spans';
import { asString, type Json } from '../../json/value';
import { firstByte, isBlank, type Member, memberNamed, membersAt, parsed } from './members';
import { type Meaning, nameOf, plainName } from './names';

const IN_DETAILS = new Set<Meaning>(['model', 'conversation', 'usage', 'details']);
const DEEPEST_DETAILS = 2;

const LAST_RESORT = 10_000;

/** A `time` may be how long the call took. Seconds since 1970 have ten digits. */
function isDuration(member: Member): boolean {
  return firstByte(member) !== QUOTE && Number(parsed(member)) < 1e9;
}

export class Beside {
  private readonly best = new Map<Meaning, { member: Member; distance: number }>();

  /** `around` has the members of each object around the request, the innermost first. */
  constructor(readonly around: Member[][]) {
    for (let level = 0; level < around.length; level++) this.note(around[level] as Member[], level, 0);
  }

  member(meaning: Meaning): Member | undefined {
    return this.best.get(meaning)?.member;
  }

  value(meaning: Meaning): Json | undefined {
    return parsed(this.member(meaning));
  }

  text(meaning: Meaning): string | undefined {
    return asString(this.value(meaning));
  }

  /** A string or a number, as text. An object could hold anything, and reports show the label. */
  label(meaning: Meaning): string | undefined {
    const value = this.value(meaning);
    return typeof value === 'number' ? `${value}` : asString(value);
  }

  /** The nearest field with exactly this key. */
  field(key: string): Json | undefined {
    for (const members of this.around) {
      const member = memberNamed(members, key);
      if (member) return parsed(member);
    }
    return undefined;
  }

  /** The same for another tool's field, which a table may spell in its own way. `name` is as `plainName` gives it. */
  named(name: string): Json | undefined {
    for (const members of this.around) {
      for (const member of members) if (plainName(member.key) === name) return parsed(member);
    }
    return undefined;
  }

  private note(members: Member[], level: number, detailDepth: number): void {
    for (const member of members) {
      const name = nameOf(member.key);
      if (!name || isBlank(member) || (detailDepth && !IN_DETAILS.has(name.meaning))) continue;
      if (name.meaning === 'details' && detailDepth < DEEPEST_DETAILS && firstByte(member) === OPEN_OBJECT)
        this.note(membersAt(member.bytes, member.start), level, detailDepth + 1);
      const rank = name.meaning === 'time' && isDuration(member) ? LAST_RESORT : name.rank;
      const distance = (level * (DEEPEST_DETAILS + 1) + detailDepth) * 100 + rank;
      const known = this.best.get(name.meaning);
      if (!known || distance < known.distance) this.best.set(name.meaning, { member, distance });
    }
  }
}
