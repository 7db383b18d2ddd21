// As much of WebAssembly's binary format as it takes to amend a linked module.

export const SECTION = { memory: 5, code: 10, data: 11 } as const;
const PAGE_BYTES = 65536;
const ONE_SEGMENT_AT_ZERO = Uint8Array.from([1, 0, 0x41, 0, 0x0b]);

export class Reader {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    const byte = this.bytes[this.at++];
    if (byte === undefined) throw new Error("the module is cut short");
    return byte;
  }

  /** Reads a LEB128 number. A negative one is passed over correctly, but its value is wrong. */
  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  numbers(count: number): number[] {
    const numbers: number[] = [];
    while (numbers.length < count) numbers.push(this.number());
    return numbers;
  }

  /** Reads a length, and then that many bytes. */
  sized(): Buffer {
    const size = this.number();
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }
}

export function leb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >>> 7)];
}

export function sized(content: Uint8Array): Uint8Array[] {
  return [Uint8Array.from(leb128(content.length)), content];
}

/** Returns the module with the content of one section replaced. */
export function withSection(module: Buffer, id: number, amend: (content: Reader) => Uint8Array): Buffer {
  const reader = new Reader(module);
  reader.at = 8; // past the magic number and the version
  while (reader.byte() !== id) reader.sized();
  const before = module.subarray(0, reader.at);
  const content = amend(new Reader(reader.sized()));
  return Buffer.concat([before, ...sized(content), module.subarray(reader.at)]);
}

/** Gives a module's memory a maximum, for which Go's linker has no flag. */
export function withMemoryLimit(module: Buffer, bytes: number): Buffer {
  return withSection(module, SECTION.memory, (memories) => {
    memories.at = 2; // one memory, with no maximum
    return Uint8Array.from([1, 1, ...leb128(memories.number()), ...leb128(bytes / PAGE_BYTES)]);
  });
}

/**
 * Joins a module's data into one segment. Go's linker parts it at every run of zeros,
 * and the addresses of 100,000 segments compress far worse than the zeros do.
 */
export function withJoinedData(module: Buffer): Buffer {
  return withSection(module, SECTION.data, (data) => {
    const segments = Array.from({ length: data.number() }, () => {
      const [, , address = 0] = data.numbers(4); // memory 0; i32.const address; end
      return { address, bytes: data.sized() };
    });
    const memory = Buffer.alloc(segments.reduce((end, { address, bytes }) => Math.max(end, address + bytes.length), 0));
    for (const { address, bytes } of segments) memory.set(bytes, address);
    return Buffer.concat([ONE_SEGMENT_AT_ZERO, ...sized(memory)]);
  });
}
