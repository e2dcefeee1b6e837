import { asArray, type Json, type MaybeJson } from '../../json/value';
import { LIMITS } from '../../support/limits';
import { tooManyBlocks } from '../../wire/pieces';

/** Refuses a list before it is read into blocks, which take several times the memory of their JSON. */
export function checkBlockCount(count: number): void {
  if (count > LIMITS.blocks) throw tooManyBlocks(0);
}

/** The elements of a list that holds a block in each. */
export function blockList(list: MaybeJson): Json[] {
  const elements = asArray(list);
  checkBlockCount(elements.length);
  return elements;
}
