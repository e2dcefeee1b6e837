/** What a model's tokenizer and chat template make of a prompt. Each figure is the tokens for one of something. */
export type TokenRates = {
  /** A token of text, as `countText` estimates it. */
  text: number;
  /** A digit that shares its token with others in that estimate. */
  digit: number;
  /** The request itself: a hidden prompt, and the opening of the answer. */
  request: number;
  message: number;
  /** Having any tool. */
  toolUse: number;
  /** Having to call one. */
  forcedChoice: number;
  tool: number;
  /** A tool that the provider defines, such as a web search. */
  hostedTool: number;
  property: number;
  keyword: number;
  /** A call together with its result. */
  call: number;
  member: number;
  /** Having a schema for the answer. */
  output: number;
  /** A token of text in that schema. Some providers enforce a schema without showing it. */
  outputText: number;
  outputKeyword: number;
  /** Having thinking turned on. */
  thinking: number;
  /** A token of thinking that is sent back and kept. */
  thought: number;
  /** A hundred characters of such thinking in encrypted form. */
  sealed: number;
};
