export interface Place {
  file: string;
  line?: number;
  column?: number;
}

export function describePlace({ file, line, column }: Place): string {
  return [file, line, column].filter((part) => part !== undefined).join(':');
}

/** A fault in what the user gave us: shown as one message, with exit code 2 and no stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';

  constructor(
    readonly reason: string,
    readonly place?: Place,
  ) {
    super(place ? `${describePlace(place)}: ${reason}` : reason);
  }
}
