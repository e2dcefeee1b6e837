import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { simulate } from '../../src/api/simulate';
import { type AnyReport, formatReport } from '../../src/report';
import { visible } from '../../src/report/wording';
import { folderWith } from '../support/cli';
import {
  CACHEABLE,
  diffReport,
  finding,
  HOSTILE,
  hourlyLog,
  program,
  report,
  reportsHolding,
  requests,
  run,
} from './samples';

const executablePath = program('chromium');

describe.skipIf(!executablePath)('in a browser', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  });
  afterAll(() => browser?.close());

  /** Fails the test if the page asks for anything but itself. */
  async function open(shown: AnyReport, options: Parameters<Browser['newPage']>[0] = {}) {
    const url = `file://${folderWith({ 'report.html': formatReport(shown, 'html') })}/report.html`;
    const page = await browser.newPage({ offline: true, ...options });
    const events: string[] = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(events).toEqual([url]);
    });
    await page.goto(url);
    return page;
  }

  const simulated = (scenario: object = CACHEABLE) =>
    simulate(`${folderWith({ 'a.scenario.json': scenario })}/a.scenario.json`);
  const boxes = (page: Page, selector: string) =>
    page.locator(selector).evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));

  async function tabTo(page: Page, selector: string) {
    for (let presses = 0; presses < 20 && !(await page.locator(`${selector}:focus`).count()); presses++)
      await page.keyboard.press('Tab');
    expect(await page.locator(`${selector}:focus-visible`).count()).toBe(1);
  }

  test('bars are drawn to scale, and a tool turns callable under the request that loads it', async () => {
    const shown = await simulated();
    const page = await open(shown);
    const broken = '.run:has(.mark.error)';
    const bars = await boxes(page, `${broken} .bar`);
    const [lost] = await boxes(page, `${broken} .bar .avoidable`);
    const rows = shown.runs[1]?.requests ?? [];
    expect(bars).toHaveLength(3);
    expect(lost.height / bars[1].height).toBeCloseTo(rows[1].avoidable.tokens / rows[2].tokens.input, 1);
    expect((await boxes(page, `${broken} .states .callable`))[0].left).toBeCloseTo(bars[1].left, 0);
    expect(await page.locator(broken).getByRole('img', { name: 'absent in request 1' }).count()).toBe(1);
    expect(await page.locator('.card.error').innerText()).toContain('per 1,000 conversations');
  });

  test('the keyboard reaches a run, a finding and the table of requests', async () => {
    const page = await open(await simulated());
    await tabTo(page, 'a.bar');
    await page.keyboard.press('Enter');
    expect(await page.locator('.card:target').innerText()).toContain('tool-added');
    await tabTo(page, '.requests summary');
    await page.keyboard.press('Enter');
    expect(await page.locator('.requests tbody tr:visible').count()).toBe(3);
    await tabTo(page, '.run > summary');
    await page.keyboard.press('Space');
    expect(await page.locator('.run[open]').count()).toBe(1);
  });

  test('it follows the system theme, and the arrow keys override that', async () => {
    const page = await open(report([run()]), { colorScheme: 'dark' });
    const red = async () =>
      Number((await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).match(/\d+/)?.[0]);
    expect(await red()).toBeLessThan(50);
    await tabTo(page, '[name=theme]');
    await page.keyboard.press('ArrowRight');
    expect(await red()).toBeGreaterThan(200);
  });

  test('both sides mark the words that differ', async () => {
    const page = await open(diffReport({ resolved: [] }));
    expect(await page.locator('del').allInnerTexts()).toEqual(['brief', 'paperback']);
    expect(await page.locator('ins').allInnerTexts()).toEqual(['thorough', 'hardback']);
  });

  test('one break among 20,000 requests is in view, and in the table', async () => {
    const rows = requests(20_000, (request) => request === 12_345);
    const page = await open(report([run({ requests: rows, findings: [finding({ request: 12_345 })] })]));
    const [lost, ...others] = await boxes(page, '.bar .avoidable');
    expect(others).toEqual([]);
    expect(lost.width).toBeGreaterThan(1);
    expect(lost.right).toBeLessThan(page.viewportSize()?.width ?? 0);
    expect(await page.locator('a.bar').getAttribute('title')).toContain('Request 12345');
    expect(await page.locator('.requests tbody tr').last().textContent()).toContain('breaks #12344');
  });

  test('totals and findings come before the charts', async () => {
    const page = await open(await hourlyLog());
    const tops = await Promise.all(['.tiles', '.card', '.timeline'].map(async (it) => (await boxes(page, it))[0].top));
    expect(tops).toEqual(tops.toSorted((a, b) => a - b));
  });

  test('a healthy run with many deferred tools is mostly read, with a row for a capability and one for the unused', async () => {
    const tool = (name: string) => ({
      name,
      description: 'Does a thing. '.repeat(50),
      parameters: { type: 'object', properties: {} },
    });
    const tools = Array.from({ length: 150 }, (_, index) => ({ ...tool(`tool_${index}`), defer_loading: true }));
    const capabilities = [{ id: 'fines', description: 'Fines.', tools: ['waive_fine', 'halve_fine'].map(tool) }];
    const page = await open(
      await simulated({ ...CACHEABLE, targets: ['anthropic:claude-opus-4-8'], tools, capabilities }),
    );
    expect(await page.locator('.name').allInnerTexts()).toEqual(['fines 2 tools', '150 tools never used']);
    const [whole, read] = [await boxes(page, '.bar:last-child'), await boxes(page, '.bar:last-child .read')];
    expect(read[0].height / whole[0].height).toBeGreaterThan(0.9);
  });

  test("a log's losses are drawn for each agent and cause, at the time that they happened", async () => {
    const page = await open(await hourlyLog());
    const names = await page.locator('.name').allTextContents();
    expect(names).toEqual(['system-changedagent 1 · shared-prefix', 'history-editedagent 2 · prefix-break']);
    const titles = await page
      .locator('.bars.low')
      .first()
      .locator('[title]')
      .evaluateAll((all) => all.map((it) => it.title));
    expect(titles.map((title) => title.slice(0, 5))).toEqual(['09:00', '10:00', '11:00']);
  });

  test('a phone does not scroll the page sideways, and the charts fit it', async () => {
    for (const shown of [await simulated(), await hourlyLog()]) {
      const page = await open(shown, { viewport: { width: 375, height: 700 } });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
      for (const { right } of await boxes(page, '.bars')) expect(right).toBeLessThan(375);
    }
  });

  test.each(HOSTILE)('%j stays text in HTML and in JUnit', async (text) => {
    const page = await browser.newPage({ offline: true });
    onTestFinished(() => page.close());
    const parse = (source: string, type: 'text/html' | 'text/xml') =>
      page.evaluate(
        ([markup, as]) => {
          const { documentElement } = new DOMParser().parseFromString(markup, as);
          const elements = [...documentElement.querySelectorAll('*')];
          return {
            text: documentElement.textContent,
            shape: elements.map((it) => [it.tagName, ...it.getAttributeNames()]),
          };
        },
        [source, type] as const,
      );
    const harmless = reportsHolding('harmless.');
    for (const [index, shown] of reportsHolding(text).entries()) {
      for (const [format, type] of [
        ['html', 'text/html'],
        ['junit', 'text/xml'],
      ] as const) {
        const parsed = await parse(formatReport(shown, format), type);
        expect(parsed.shape).toEqual((await parse(formatReport(harmless[index] as AnyReport, format), type)).shape);
        expect(parsed.text).toContain(visible(text).replace(/^\\::/, '::'));
      }
    }
  });
});
