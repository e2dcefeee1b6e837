// Follows the calls in the debug log of OpenAI's and Anthropic's Python SDKs. Checked against openai 2.29.0.
//   Request options: {'url': '/chat/completions', 'json_data': {…}}
//   Sending HTTP Request: POST https://host/v1/chat/completions
//   HTTP Response: POST https://host/v1/chat/completions "200 OK"

const STEP =
  /^[^{]*?(?:(Request options: \{)|Sending HTTP Request: \w+ (\S+)|HTTP Response: \w+ \S+ "(\d{3}) |Encountered \S*Exception)/;
const PATH = /'url': '([^'?]*)/;

/** What later lines say about the request on a line. */
export interface CallFacts {
  url?: string;
  status?: number;
  /** The line tells of a 400, which could answer any of several requests. */
  isStrayRefusal?: boolean;
}

export class SdkCalls {
  private unsent: { call: CallFacts; path: string }[] = [];
  private inFlight = 0;
  /** Responses come in any order, so only a request that overlaps no other gets a status. */
  private alone: CallFacts | undefined;

  /** Some request's URL or status may still come. */
  get areOpen(): boolean {
    return this.unsent.length > 0 || this.alone !== undefined;
  }

  /** `head` is the start of the line's text. */
  follow(line: CallFacts, head: string): void {
    const [step, opens, url, status] = STEP.exec(head) ?? [];
    if (opens) {
      this.unsent.push({ call: line, path: PATH.exec(head)?.[1] ?? '' });
      this.alone = this.inFlight++ ? undefined : line;
    } else if (url) {
      // Threads may send in another order, which the path shows if their calls are of different kinds.
      const index = this.unsent.findIndex(({ path }) => url.includes(path));
      if (index >= 0) for (const { call } of this.unsent.splice(index, 1)) call.url = url;
    } else if (step) {
      if (this.alone && status) this.alone.status = Number(status);
      else line.isStrayRefusal = status === '400';
      this.alone = undefined;
      this.inFlight = Math.max(0, this.inFlight - 1);
    }
  }

  stopWaiting(): void {
    this.unsent = [];
    this.alone = undefined;
  }
}
