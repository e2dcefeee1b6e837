import { visit } from 'jsonc-parser';
import type { FileTree } from '../files/read';
import { Window } from '../recordings/window';
import { isScenarioName } from '../scenario/scenario';

const SCENARIO_KEYS = new Set([
  'extends',
  'scripts',
  'steps',
  'targets',
  'capabilities',
  'expect',
  'allow',
  'loader',
  'tool_search',
]);
const RECORDING_KEYS = new Set(['body', 'url', 'request', 'log', 'model', 'messages', 'input', 'contents']);

/** For commands that take either: a scenario is a JSON object with a scenario's keys, whatever it is called. */
export async function isScenario(path: string, files: FileTree): Promise<boolean> {
  if (isScenarioName(path)) return true;
  if (!/\.jsonc?$/i.test(path)) return false;
  const file = files.open(path);
  try {
    const window = await Window.open(file.source);
    await window.more();
    const keys: string[] = [];
    let depth = 0;
    const nested =
      (change: number): (() => undefined) =>
      (): undefined => {
        depth += change;
      };
    visit(window.bytes.toString(), {
      onObjectBegin: nested(1),
      onArrayBegin: nested(2),
      onObjectEnd: nested(-1),
      onArrayEnd: nested(-2),
      onObjectProperty: (key) => void (depth === 1 && keys.push(key)),
    });
    return keys.some((key) => SCENARIO_KEYS.has(key)) && !keys.some((key) => RECORDING_KEYS.has(key));
  } catch {
    // Whatever is wrong with the file, reading it as a recording will say so.
    return false;
  } finally {
    file.close();
  }
}
