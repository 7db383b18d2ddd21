/** The body of a response that must be a success of a known size. Report hears of each piece. */
export async function wholeBody(response: Response, size: number, report: (bytes: number) => void): Promise<Blob> {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, stream) {
      report(piece.length);
      stream.enqueue(piece);
    },
  });
  const blob = await new Response(response.body?.pipeThrough(counter)).blob();
  if (blob.size !== size) throw new Error(`it has ${blob.size} bytes instead of ${size}`);
  return blob;
}
