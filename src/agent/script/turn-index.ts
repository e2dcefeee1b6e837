// Finds the turn whose answer a request holds. Every answer is ours, so a request says this by itself:
//
//   previous_response_id: "resp_c2_turn_1"     names the turn
//   a call with the id "call_c2_2_1"           conversation 2, at that turn or a later one
//   the model's text "It has shipped."         one of the turns that said so; the rest of the history says which
import stableStringify from 'fast-json-stable-stringify';
import { tryParseJson } from '../../json/parse';
import type { MaybeJson } from '../../json/value';
import type { ModelPart } from '../../resolver/conversation';
import { ensure } from '../../support/collections';
import { type Block, partOf, textIn } from '../../wire/block';
import { isOver, summaryDue } from './progress';
import { extendsHistory, isRepeat, type ModelRequest, modelTurnCount } from './request';
import { isNewest, ranked, type Turn, turnsFrom } from './turn';

/** Each format puts a prefix of its own before our id. */
export function ownIdOf({ callId, itemId }: Block): string {
  return (callId ?? itemId ?? '').replace(/^[a-z]+_/, '');
}

function callWording(name: string | undefined, args: MaybeJson): string {
  return stableStringify([name, typeof args === 'string' ? (tryParseJson(args) ?? { input: args }) : args]);
}

/** A client may parse a structured answer, and store it in a spelling of its own. */
function textWording(text: string): string {
  return stableStringify(tryParseJson(text) ?? text.trim());
}

/** What is left of a part when a client drops or renews its id. */
function wordingOfPart(part: ModelPart): string | undefined {
  if (part.kind === 'call') return callWording(part.name, part.args);
  return part.kind === 'text' ? textWording(part.text) : undefined;
}

function wordingOfBlock(block: Block): string | undefined {
  if (block.kind === 'call') return callWording(block.name, partOf(block).content);
  return block.kind === 'text' && block.role === 'model' ? textWording(textIn(block)) : undefined;
}

/** Examples and stored history that a conversation opened with are not our answers, however they look. */
function wasGiven({ opening }: Turn, block: Block, index: number): boolean {
  return opening.prompt.history.blocks[index]?.key === block.key;
}

/** A client may drop or reword the newest answers. Its request still belongs after them, unless it is a branch. */
function furthestFrom(held: Turn, request: ModelRequest): Turn {
  const comesAfter = (turn: Turn): boolean =>
    extendsHistory(turn.request, request) ||
    modelTurnCount(request) > modelTurnCount(turn.request) ||
    ((turn.summariser !== undefined || summaryDue(turn.progress) !== undefined) && !isRepeat(turn.request, request));
  return turnsFrom(held).filter(isNewest).find(comesAfter) ?? held;
}

/** The request has one model turn more than this turn's had, and the answer stands in it among other words. */
function quotesAnswer(request: ModelRequest, turn: Turn): boolean {
  const said = request.prompt.history.blocks.findLast(({ kind, role }) => kind === 'text' && role === 'model');
  return (
    said !== undefined &&
    modelTurnCount(request) === modelTurnCount(turn.request) + 1 &&
    turn.reply.parts.some((part) => part.kind === 'text' && textIn(said).includes(part.text))
  );
}

export class TurnIndex {
  readonly turns: Turn[] = [];
  private readonly byId = new Map<string, Turn>();
  private readonly byWording = new Map<string, Turn[]>();
  /** By the id of a response, or of a conversation that the server keeps. */
  private readonly byStoredId = new Map<string, Turn>();

  add(turn: Turn): void {
    this.turns.push(turn);
    for (const part of turn.reply.parts) {
      this.byId.set(part.id, turn);
      const wording = wordingOfPart(part);
      if (wording) ensure(this.byWording, wording, () => []).push(turn);
    }
    const conversation = turn.request.prompt.held?.conversation;
    if (conversation) this.byStoredId.set(conversation, turn);
  }

  addResponse(id: string, turn: Turn): void {
    this.byStoredId.set(id, turn);
  }

  /** The turns that the request may continue, the likeliest first. */
  candidatesFor(request: ModelRequest): Turn[] {
    const { held } = request.prompt;
    const stored = held && this.byStoredId.get(held.previousResponse ?? held.conversation ?? '');
    if (stored) return [stored];
    const answered = ranked(this.newestAnswerIn(request).toReversed(), (turn) => [
      extendsHistory(turn.request, request) && turn.depth,
      isNewest(turn),
      !isOver(turn.progress),
    ]);
    if (answered.length) return answered.map((turn) => furthestFrom(turn, request));
    // A client may drop every answer, or reword it.
    const open = this.turns.filter((turn) => isNewest(turn) && !isOver(turn.progress));
    return ranked(
      open.toReversed().filter((turn) => extendsHistory(turn.request, request) || quotesAnswer(request, turn)),
      (turn) => [extendsHistory(turn.request, request) && turn.depth],
    );
  }

  /** The turns that gave the last of our answers in the request. */
  private newestAnswerIn(request: ModelRequest): Turn[] {
    const { blocks } = request.prompt.history;
    const namedAt = blocks.findLastIndex((block, index) => {
      const turn = block.role === 'model' && this.byId.get(ownIdOf(block));
      return turn && !wasGiven(turn, block, index);
    });
    const named = blocks[namedAt] && this.byId.get(ownIdOf(blocks[namedAt]));
    const sinceNamed = named && new Set(turnsFrom(named));
    // Words alone are weak evidence: another test's own history may hold them too.
    const isPlausible = (turn: Turn): boolean =>
      sinceNamed?.has(turn) ??
      (extendsHistory(turn.request, request) || turnsFrom(turn).some((it) => isNewest(it) && !isOver(it.progress)));
    for (let index = blocks.length - 1; index > namedAt; index--) {
      const block = blocks[index] as Block;
      const alike = this.byWording.get(wordingOfBlock(block) ?? '') ?? [];
      const turns = alike.filter((turn) => !wasGiven(turn, block, index) && isPlausible(turn));
      if (turns.length) return turns;
    }
    return named ? [named] : [];
  }
}
