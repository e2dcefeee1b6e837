// The API takes each field in camelCase or in snake_case.

import { asObject, type MaybeJson } from '../../json/value';
import { remembering } from '../../support/remember';

export const snakeCase: (key: string) => string = remembering((key) =>
  key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
);

export const keyIn = (holder: MaybeJson, key: string): string => (asObject(holder)[key] == null ? snakeCase(key) : key);

export const field = (holder: MaybeJson, key: string): MaybeJson => asObject(holder)[keyIn(holder, key)];
