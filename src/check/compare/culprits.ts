// Names the usual reasons why a text differs from one request to the next.

import stableStringify from 'fast-json-stable-stringify';
import { tryParseJson } from '../../json/parse';
import { isObject, type Json } from '../../json/value';
import { BILLING_LINE } from '../../providers';

export const CULPRITS = [
  'timestamp',
  'random-id',
  'line-endings',
  'whitespace',
  'reserialised-json',
  'line-order',
  'signed-url',
  'billing-line',
] as const;
export type Culprit = (typeof CULPRITS)[number];

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
const TIMESTAMP = new RegExp(
  [
    String.raw`\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?)?`,
    String.raw`\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?`,
    String.raw`\b\d\d?[./]\d\d?[./]\d{4}`,
    String.raw`\b${MONTH} \d\d?,? \d{4}|\b\d\d? ${MONTH},? \d{4}`,
    String.raw`\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d?|\d\d? ?[时時点시] ?\d\d? ?[分분](?: ?\d\d?)?`,
    String.raw`\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b`,
    String.raw`\b1[5-9]\d{8}(?:\d{3}|\.\d+)?\b`,
  ].join('|'),
  'gi',
);
const UUID = String.raw`\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b`;
const LONG_WORD = new RegExp(String.raw`${UUID}|[a-z\d]{6,}`, 'gi');
/** A long word with a digit in it, unless it is the fraction of a number. */
const RANDOM_ID = new RegExp(String.raw`${UUID}|(?<![a-z\d]|\d\.)(?=[a-z]*\d)[a-z\d]{6,}`, 'gi');
/** The query parameters with which S3, Google Cloud Storage, CloudFront and Azure sign a link. */
const SIGNED_URL = /^https?:[^?\s]*\?\S*?\b(?:x-amz-signature|x-goog-signature|signature|sig)=/i;
const CONTEXT = 64;

/** Whole stretches compare many times faster than their characters do. */
const STRETCH = 1024;

export function firstDifference(a: string, b: string): number {
  let at = 0;
  while (at + STRETCH < a.length && a.slice(at, at + STRETCH) === b.slice(at, at + STRETCH)) at += STRETCH;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return at;
}

/** How many characters both end with, up to `most`. */
export function sharedEnd(a: string, b: string, most: number): number {
  let length = 0;
  while (length < most && a.charCodeAt(a.length - 1 - length) === b.charCodeAt(b.length - 1 - length)) length++;
  return length;
}

/** Whether the two are the same value, written with other key order or spelling. */
export function sameValue(a: Json, b: Json): boolean {
  return stableStringify(a) === stableStringify(b);
}

/** A whole name stays, since `sha256` or `base64` looks like an id too. */
export function withoutRandomIds(name: string): string {
  return name.replace(RANDOM_ID, (id) => (id === name ? id : ''));
}

function liesIn(pattern: RegExp, text: string, at: number): boolean {
  const start = Math.max(0, at - CONTEXT);
  const matches = text.slice(start, at + CONTEXT).matchAll(pattern);
  return [...matches].some(({ index, 0: match }) => start + index <= at && at < start + index + match.length);
}

/** Whether the texts part in the query of a signed link. */
function partsInSignature(text: string, at: number): boolean {
  const start = text.lastIndexOf('http', at);
  const link = text.slice(Math.max(0, start), at);
  return start >= 0 && /^\S*\?\S*$/.test(link.slice(0, 4000)) && SIGNED_URL.test(text.slice(start, start + 4000));
}

/** Parts lines, or the members of a list within one. */
const SEPARATOR = /\s*[\n,;]\s*|: |\.(?=\s|$)/;

function isReordered(before: string, after: string, at: number): boolean {
  if (before.length !== after.length || before.trim() === after.trim()) return false;
  const end = before.length - sharedEnd(before, after, before.length - at);
  // Sorting is slow, and a reordering leaves the sum of the characters as it was.
  let sum = 0;
  for (let index = at; index < end; index++) sum += before.charCodeAt(index) - after.charCodeAt(index);
  if (sum) return false;
  const sorted = (text: string): string => text.split(SEPARATOR).sort().join('\n');
  return sorted(before) === sorted(after);
}

export function findCulprit(before: string, after: string): Culprit | undefined {
  const at = firstDifference(before, after);
  if (before.startsWith(BILLING_LINE) && !before.slice(0, at).includes('\n')) return 'billing-line';
  if (partsInSignature(before, at) && partsInSignature(after, at)) return 'signed-url';
  const [a, b] = [before, after].map((text) => (/^\s*[{[]/.test(text) ? tryParseJson(text) : undefined));
  if ((isObject(a) || Array.isArray(a)) && b !== undefined && sameValue(a, b)) return 'reserialised-json';
  if (isReordered(before, after, at)) return 'line-order';
  const partsIn = (pattern: RegExp): boolean[] => [before, after].map((text) => liesIn(pattern, text, at));
  if (partsIn(TIMESTAMP).every(Boolean)) return 'timestamp';
  // Now and then a random id has no digit, so one side is enough.
  if (partsIn(LONG_WORD).every(Boolean) && partsIn(RANDOM_ID).some(Boolean)) return 'random-id';
  // Otherwise more than whitespace differs, and long texts need not be stripped of it to tell.
  if (!/\s/.test(before.charAt(at) + after.charAt(at))) return undefined;
  if (before.replaceAll('\r', '') === after.replaceAll('\r', '')) return 'line-endings';
  return before.replace(/\s+/g, '') === after.replace(/\s+/g, '') ? 'whitespace' : undefined;
}
