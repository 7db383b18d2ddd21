// A one-layer transformer whose weights are set by hand, so that llama.cpp can run a whole tool loop in a moment.
// Each token leads to the next. Two attention heads look through the whole prompt: once there is a tool's result the
// model answers, and the word "regret" anywhere makes it prefer cancel_order to lookup_order.

const [END, ROLE, TURN] = ["<|end|>", "<|role|>", "<|turn|>"];
const [CALL, NAME, CALLED] = ["<tool_call>", '\n{"name": "', "</tool_call>"];
const [LOOKUP, CANCEL] = ["lookup_order", "cancel_order"];
const ARGUMENTS = '", "arguments": {"order_id": "ORD-123"}}\n';
const [RESULT, CUE] = ["<tool_response>", "regret"];
export const TINY_ANSWER = "The tiny model has read the result.";

const CONTROLS = [END, ROLE, TURN];
const PHRASES = [...CONTROLS, CALL, NAME, LOOKUP, CANCEL, ARGUMENTS, CALLED, RESULT, CUE, TINY_ANSWER];

const TEMPLATE = `{%- if tools %}${ROLE}tools${TURN}{% for tool in tools %}{{ tool | tojson }}{{ '\\n' }}{% endfor %}${END}{% endif %}
{%- for message in messages %}${ROLE}{{ message.role }}${TURN}
{%- if message.role == 'tool' %}${RESULT}{% endif %}{{ message.content or '' }}
{%- for call in message.tool_calls or [] %}
{{- '${CALL}\\n{"name": "' + call.function.name + '", "arguments": ' + (call.function.arguments | tojson) + '}\\n${CALLED}' }}
{%- endfor %}${END}
{%- endfor %}
{%- if add_generation_prompt %}${ROLE}assistant${TURN}{% endif %}`;

/** The bytes, as GPT-2's vocabulary spells them, and then the phrases. */
function vocabulary() {
  let unprintable = 256;
  const isPrintable = (byte) => (byte > 32 && byte < 127) || (byte > 160 && byte !== 173);
  const spelt = (byte) => String.fromCodePoint(isPrintable(byte) ? byte : unprintable++);
  return [...Array.from({ length: 256 }, (_, byte) => spelt(byte)), "ĠĠ", ...PHRASES];
}
const TOKENS = vocabulary();

const [WIDTH, HEAD] = [64, 32];
/** A token's embedding is 1 in ALWAYS, and for a phrase in its own dimension. The heads write to SEEN and after. */
const [ALWAYS, SEEN] = [0, 32];
const own = (phrase) => 1 + PHRASES.indexOf(phrase);
const WATCHED = [RESULT, CUE];
const seen = (phrase) => SEEN + WATCHED.indexOf(phrase);

/** What follows, in which dimension, and how surely. */
const NEXT = [
  [CALL, own(TURN), 6],
  [TINY_ANSWER, own(TURN), 5.5],
  [TINY_ANSWER, seen(RESULT), 2],
  [NAME, own(CALL), 9],
  [LOOKUP, own(NAME), 6],
  [CANCEL, own(NAME), 5.8],
  [CANCEL, seen(CUE), 0.6],
  [ARGUMENTS, own(LOOKUP), 9],
  [ARGUMENTS, own(CANCEL), 9],
  [CALLED, own(ARGUMENTS), 9],
  [END, own(CALLED), 9],
  [END, own(TINY_ANSWER), 9],
];

function matrix(rows, cells = []) {
  const values = new Float32Array(rows * WIDTH);
  for (const [row, column, value] of cells) values[row * WIDTH + column] = value;
  return { shape: [WIDTH, rows], values };
}

function tensors() {
  const ones = { shape: [WIDTH], values: new Float32Array(WIDTH).fill(1) };
  const byHead = (cell) => matrix(WIDTH, WATCHED.map(cell));
  const unrotated = (head) => (head + 1) * HEAD - 1; // positions hardly turn a head's last dimension
  return {
    token_embd: matrix(TOKENS.length, [
      ...TOKENS.map((_, token) => [token, ALWAYS, 1]),
      ...PHRASES.map((phrase) => [TOKENS.indexOf(phrase), own(phrase), 1]),
    ]),
    "blk.0.attn_norm": ones,
    "blk.0.attn_q": byHead((_, head) => [unrotated(head), ALWAYS, 2]),
    "blk.0.attn_k": byHead((phrase, head) => [unrotated(head), own(phrase), 2]),
    "blk.0.attn_v": byHead((phrase, head) => [head * HEAD, own(phrase), 1]),
    "blk.0.attn_output": byHead((phrase, head) => [seen(phrase), head * HEAD, Math.sqrt(2 / WIDTH)]),
    "blk.0.ffn_norm": ones,
    "blk.0.ffn_gate": matrix(WIDTH),
    "blk.0.ffn_up": matrix(WIDTH),
    "blk.0.ffn_down": matrix(WIDTH),
    output_norm: ones,
    output: matrix(
      TOKENS.length,
      NEXT.map(([phrase, dimension, weight]) => [TOKENS.indexOf(phrase), dimension, weight]),
    ),
  };
}

// GGUF's types of value, each with its number.
const bytesOf = (array) => Buffer.from(array.buffer);
const u32 = (number) => bytesOf(Uint32Array.of(number));
const u64 = (number) => bytesOf(BigUint64Array.of(BigInt(number)));
const text = (string) => Buffer.concat([u64(Buffer.byteLength(string)), Buffer.from(string)]);
const count = (number) => [u32(4), u32(number)];
const real = (number) => [u32(6), bytesOf(Float32Array.of(number))];
const string = (value) => [u32(8), text(value)];
const list = (type, items) => [u32(9), u32(type), u64(items.length), ...items];

export const TINY_CONTEXT = 2048;

/** The model as a GGUF file. */
export function tinyModel() {
  const kindOf = (token) => (CONTROLS.includes(token) ? 3 : PHRASES.includes(token) ? 4 : 1);
  const metadata = Object.entries({
    "general.architecture": string("llama"),
    "llama.block_count": count(1),
    "llama.context_length": count(TINY_CONTEXT),
    "llama.embedding_length": count(WIDTH),
    "llama.feed_forward_length": count(WIDTH),
    "llama.attention.head_count": count(WIDTH / HEAD),
    "llama.attention.layer_norm_rms_epsilon": real(1e-9),
    "llama.rope.freq_base": real(1e12),
    "tokenizer.ggml.model": string("gpt2"),
    "tokenizer.ggml.pre": string("dbrx"),
    "tokenizer.ggml.tokens": list(8, TOKENS.map(text)),
    "tokenizer.ggml.token_type": list(5, TOKENS.map(kindOf).map(u32)),
    "tokenizer.ggml.merges": list(8, [text("Ġ Ġ")]),
    "tokenizer.ggml.bos_token_id": count(TOKENS.indexOf(END)),
    "tokenizer.ggml.eos_token_id": count(TOKENS.indexOf(END)),
    "tokenizer.chat_template": string(TEMPLATE),
  });
  const all = Object.entries(tensors());
  const parts = [Buffer.from("GGUF"), u32(3), u64(all.length), u64(metadata.length)];
  for (const [key, value] of metadata) parts.push(text(key), ...value);
  let offset = 0;
  for (const [name, { shape, values }] of all) {
    parts.push(text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset));
    offset += values.byteLength;
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header, Buffer.alloc(-header.length & 31), ...all.map(([, { values }]) => bytesOf(values))]);
}
