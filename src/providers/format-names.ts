/** The shapes that a request's body can have. */
export const FORMAT_NAMES = ['responses', 'chat', 'anthropic', 'gemini', 'converse', 'interactions'] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];
