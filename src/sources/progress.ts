export interface Progress {
  file: string;
  /** From 0 to 1, over all inputs. */
  done: number;
}

export type OnRead = (bytesRead: number, size: number, file: string) => void;

/** Turns how far each file has been read into one share of all `files`. Other threads may take some of them. */
export function progressOver(
  files: number,
  onProgress: ((progress: Progress) => void) | undefined,
  takenByOthers: () => number = () => 0,
): OnRead {
  const begun = new Set<string>();
  return (bytesRead, size, file) => {
    const before = begun.add(file).size - 1 + takenByOthers();
    onProgress?.({ file, done: (before + (size && bytesRead / size)) / files });
  };
}
