import { expect, test } from 'vitest';
import { openRecording } from '../../src/recordings';
import { emittedLine } from '../../src/recordings/emitted';
import { sourceOfChunks } from '../../src/recordings/window';
import { PieceStore } from '../../src/wire/pieces';

test('an emitted line is read back with all that was known of its request', async () => {
  const known = {
    source: 'a.scenario.json',
    target: 'openai',
    script: 'researcher',
    conversation: '2',
    step: 3,
    restart: 'handoff' as const,
    time: Date.UTC(2026, 0, 2, 3, 4, 5, 678),
    status: 429,
  };
  const line = emittedLine({ ...known, body: Buffer.from('{"model":"m","messages":[]}') });
  const recording = await openRecording(sourceOfChunks(line.map((part) => Buffer.from(part))), new PieceStore());
  const entries = [];
  for await (const entry of recording.entries) entries.push(entry);
  expect(entries).toMatchObject([known]);
  expect(recording.staysApart).toBe(false);
});
