// Importing this adds the matcher to vitest's `expect`.
import { expect } from 'vitest';
import { type AnyReport, formatReport, type ReportOptions } from './index.js';

declare module 'vitest' {
  // biome-ignore lint/suspicious/noExplicitAny: the type parameter must match vitest's own declaration
  interface Matchers<T = any> {
    /** Passes if the report is `ok`. The failure message is the text report. */
    toPassWirecheck(options?: ReportOptions): T;
  }
}

expect.extend({
  toPassWirecheck(received: AnyReport | undefined, options?: ReportOptions) {
    // Thrown, not failed, so that `.not` cannot turn a forgotten `await` into a pass.
    if (received?.version !== 1 || typeof received.ok !== 'boolean')
      throw new TypeError('toPassWirecheck expects a report of wirecheck. Is an "await" missing?');
    return { pass: received.ok, message: () => formatReport(received, 'text', options) };
  },
});
