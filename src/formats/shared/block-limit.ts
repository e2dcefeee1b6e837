import { asArray, type Json, type MaybeJson } from '../../json/value';
import { LIMITS } from '../../support/limits';
import { tooManyBlocks } from '../../wire/pieces';

/** The elements of a list that holds a block in each. Blocks take several times the memory of their JSON. */
export function blockList(list: MaybeJson): Json[] {
  const elements = asArray(list);
  if (elements.length > LIMITS.blocks) throw tooManyBlocks(0);
  return elements;
}
