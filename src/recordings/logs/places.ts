// The places at which a file's records hold requests, as a tree of keys. A record is walked once along it.
import { pointerKeys, pointerSegment } from '../../json/value';

/**
 * request: a body, an object that has a body's fields among others, or a list of messages.
 * list: records of their own. span: OpenTelemetry's attributes. file: an object that names the body's file.
 */
export type Holding = 'request' | 'list' | 'span' | 'file';

export class Place {
  readonly members = new Map<string, Place>();
  holds: Holding | undefined = undefined;
  /** The body of an `--emit` line or a HAR entry: whatever is here went over the wire, request or not. */
  isWireBody = false;
  /** Of a list: the places in its elements, where `--body` has named them. */
  inElements: { index?: number; place: Place } | undefined = undefined;

  constructor(readonly pointer: string = '') {}

  /** The place at the end of `path`, which is added if it is new. Strings that hold JSON are not part of a path. */
  at(path: string[]): Place {
    let place: Place = this;
    for (const key of path) {
      const inner = place.members.get(key) ?? new Place(place.pointer + pointerSegment(key));
      place.members.set(key, inner);
      place = inner;
    }
    return place;
  }
}

const WIRE_BODIES = [['body'], ['request', 'body'], ['request', 'postData', 'text']];

export function usualPlaces(pointer: string): Place {
  const root = new Place(pointer);
  for (const path of WIRE_BODIES) Object.assign(root.at(path), { holds: 'request', isWireBody: true });
  return root;
}

/** For `--body`. `*` stands for each element of a list, and a number for one of them, or for a key. */
export function placesNamed(pointer: string): Place {
  const root = new Place();
  let place = root;
  for (const key of pointerKeys(pointer)) {
    const inner = place.at([key]);
    if (/^(\*|\d+)$/.test(key)) {
      place.holds = 'list';
      place.inElements = { index: key === '*' ? undefined : Number(key), place: inner };
    }
    place = inner;
  }
  place.holds = 'request';
  return root;
}
