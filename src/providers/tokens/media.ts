// What images and documents cost. These follow the providers' guides to vision and to PDFs, and are not fitted.

export type Media = ({ width: number; height: number } | { pages: number }) & { lowDetail?: boolean };

/** For an attachment that a request only points to, or whose kind is not read. */
export const TYPICAL_IMAGE: Media = { width: 1024, height: 768 };
export const TYPICAL_DOCUMENT: Media = { pages: 3 };

type ImageTokens = (width: number, height: number, lowDetail: boolean) => number;

/** By area, once the image is shrunk to the longest edge and to the most tokens. */
const byArea =
  (pixelsPerToken: number, longestEdge: number, mostTokens: number): ImageTokens =>
  (width, height) => {
    const scale = Math.min(1, longestEdge / Math.max(width, height));
    return Math.min(mostTokens, (width * height * scale ** 2) / pixelsPerToken);
  };

/** By squares of 512 pixels, once the image is shrunk to 2,048 on its long side and 768 on its short one. */
const byTiles =
  (base: number, perTile: number): ImageTokens =>
  (width, height, lowDetail) => {
    const scale = Math.min(1, 2048 / Math.max(width, height), 768 / Math.min(width, height));
    const across = (pixels: number): number => Math.ceil(Math.floor(pixels * scale) / 512);
    return base + (lowDetail ? 0 : perTile * across(width) * across(height));
  };

/** By squares of 32 pixels. */
const byPatches =
  (mostPatches: number, perPatch: number): ImageTokens =>
  (width, height, lowDetail) =>
    perPatch * Math.min(lowDetail ? 256 : mostPatches, Math.ceil(width / 32) * Math.ceil(height / 32));

/** Claude and GPT read a page both as a picture and as text, so a page's figure supposes a moderately full one. */
const MEDIA: [models: RegExp, image: ImageTokens, page: number][] = [
  [/claude-(3|\w+-4(?![-.]([7-9]|\d\d)(?!\d)))/i, byArea(750, 1568, 1570), 2000],
  [/claude/i, byArea(750, 2576, 4784), 2200],
  [/gemini-[12]\b/i, () => 258, 258],
  [/gemini/i, () => 1100, 560],
  [/gpt-4o-mini/i, byTiles(2833, 5667), 800],
  [/gpt-(4\.1|5[\d.]*)-nano/i, byPatches(1536, 2.46), 800],
  [/(gpt-(4\.1|5[\d.]*)|o4)-mini/i, byPatches(1536, 1.62), 800],
  [/gpt-(5\.[2-9]|[6-9])/i, byPatches(2500, 1.2), 800],
  [/gpt-5/i, byTiles(70, 140), 800],
  [/gpt-4|\bo\d/i, byTiles(85, 170), 800],
  // Most open models take squares of 28 or 32 pixels.
  [/(?:)/, byPatches(2500, 1), 800],
];

export function mediaTokens(media: Media, model: string): number {
  const [, image, page] = MEDIA.find(([models]) => models.test(model)) as (typeof MEDIA)[number];
  return 'pages' in media ? media.pages * page : image(media.width, media.height, media.lowDetail === true);
}
