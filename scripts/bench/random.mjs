const WORDS =
  'the parcel left "Tromsø" on\n time, {but} its label C:\\tmp was wet and nobody could read which depot'.split(' ');
const CORPUS_WORDS = 400_000;

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function randomSource(seed) {
  let state = seed * 2654435761 + 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state >>> 0;
  };
  // Texts are cut from one long one, which is far quicker than drawing each word.
  const corpus = times(CORPUS_WORDS, () => WORDS[next() % WORDS.length]).join(' ');
  return {
    below: (limit) => next() % limit,
    text(length) {
      const start = next() % (corpus.length - length);
      return corpus.slice(start, start + length);
    },
    base64: (length) => Buffer.from(Uint32Array.from({ length: length >> 2 }, next).buffer).toString('base64'),
  };
}

export const toolSchema = ({ text }) => ({
  type: 'object',
  properties: { id: { type: 'string', description: text(160) } },
  required: ['id'],
});
