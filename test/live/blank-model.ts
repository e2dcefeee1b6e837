// The smallest model that llama.cpp will serve. Every weight is zero, so it always says its first token, yet the
// server renders, tokenises and caches its prompts as for any model. A token is a byte.
// The file's layout is in docs/gguf.md of github.com/ggml-org/ggml.

const CHAT_TEMPLATE = [
  '{% for tool in tools or [] %}[tool] {{ tool | tojson }} {% endfor %}',
  '{% for message in messages %}[{{ message.role }}] {{ message.content or "" }}',
  '{% for call in message.tool_calls or [] %}<call>{{ call.function | tojson }}</call>{% endfor %}</s>{% endfor %}',
  '{% if add_generation_prompt %}[assistant] {% endif %}',
].join('');

const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, byte: 6 };
const VALUE_TYPES = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const GGUF_VERSION = 3;
const FLOAT_TENSOR = 0;
const ALIGNMENT = 32;
const WIDTH = 32;

const TOKENS: [text: string, type: number][] = [
  ['z', TOKEN_TYPES.normal],
  ['<s>', TOKEN_TYPES.control],
  ['</s>', TOKEN_TYPES.control],
  ['<unk>', TOKEN_TYPES.unknown],
  // SentencePiece writes a space so.
  ['\u2581', TOKEN_TYPES.normal],
  ...Array.from({ length: 256 }, (_, byte): [string, number] => [
    `<0x${Buffer.of(byte).toString('hex').toUpperCase()}>`,
    TOKEN_TYPES.byte,
  ]),
];

const METADATA = {
  'general.architecture': 'llama',
  'llama.block_count': 1,
  'llama.context_length': 16_384,
  'llama.embedding_length': WIDTH,
  'llama.feed_forward_length': WIDTH,
  'llama.attention.head_count': 1,
  'llama.attention.layer_norm_rms_epsilon': 1e-6,
  'tokenizer.chat_template': CHAT_TEMPLATE,
  'tokenizer.ggml.model': 'llama',
  'tokenizer.ggml.unknown_token_id': 3,
  'tokenizer.ggml.tokens': TOKENS.map(([text]) => text),
  'tokenizer.ggml.token_type': TOKENS.map(([, type]) => type),
};

const SQUARE = [WIDTH, WIDTH];
const SHAPES = {
  token_embd: [WIDTH, TOKENS.length],
  output_norm: [WIDTH],
  'blk.0.attn_norm': [WIDTH],
  'blk.0.attn_q': SQUARE,
  'blk.0.attn_k': SQUARE,
  'blk.0.attn_v': SQUARE,
  'blk.0.attn_output': SQUARE,
  'blk.0.ffn_norm': [WIDTH],
  'blk.0.ffn_gate': SQUARE,
  'blk.0.ffn_up': SQUARE,
  'blk.0.ffn_down': SQUARE,
};

class Writer {
  readonly bytes = Buffer.alloc(2 ** 17);
  at = 0;

  uint32(value: number) {
    this.at = this.bytes.writeUInt32LE(value, this.at);
  }

  uint64(value: number) {
    this.at = this.bytes.writeBigUInt64LE(BigInt(value), this.at);
  }

  string(text: string) {
    this.uint64(Buffer.byteLength(text));
    this.at += this.bytes.write(text, this.at);
  }

  typed(value: string | number | string[] | number[]) {
    if (typeof value === 'string') {
      this.uint32(VALUE_TYPES.string);
      this.string(value);
    } else if (Array.isArray(value)) {
      this.uint32(VALUE_TYPES.array);
      this.uint32(typeof value[0] === 'string' ? VALUE_TYPES.string : VALUE_TYPES.int32);
      this.uint64(value.length);
      for (const element of value) typeof element === 'string' ? this.string(element) : this.uint32(element);
    } else if (Number.isInteger(value)) {
      this.uint32(VALUE_TYPES.uint32);
      this.uint32(value);
    } else {
      this.uint32(VALUE_TYPES.float32);
      this.at = this.bytes.writeFloatLE(value, this.at);
    }
  }
}

export function blankModel(): Buffer {
  const file = new Writer();
  file.at = file.bytes.write('GGUF');
  file.uint32(GGUF_VERSION);
  file.uint64(Object.keys(SHAPES).length);
  file.uint64(Object.keys(METADATA).length);
  for (const [key, value] of Object.entries(METADATA)) {
    file.string(key);
    file.typed(value);
  }
  let weightBytes = 0;
  for (const [name, shape] of Object.entries(SHAPES)) {
    file.string(`${name}.weight`);
    file.uint32(shape.length);
    for (const size of shape) file.uint64(size);
    file.uint32(FLOAT_TENSOR);
    file.uint64(weightBytes);
    weightBytes += shape.reduce((count, size) => count * size, Float32Array.BYTES_PER_ELEMENT);
  }
  // The weights are the zeros that the buffer already holds.
  return file.bytes.subarray(0, Math.ceil(file.at / ALIGNMENT) * ALIGNMENT + weightBytes);
}
