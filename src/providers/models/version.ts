/** `4.10` as 410, so that versions compare as numbers and a newer model of a known family works. */
export function versionOf(major: string | number, minor: string | number | undefined = 0): number {
  return Number(major) * 100 + Number(minor);
}
