/** A path that is less likely than this is not followed to its end. */
const NEGLIGIBLE = 0.004;

type Tokens = { token: string; logprob: number }[];
type NextTokens = (written: string) => Promise<Tokens>;

export const probabilityOf = (tokens: Tokens) => tokens.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0);

/**
 * How likely a model is to write each of the names after the prefix. As in the grammar that llama.cpp holds a call to,
 * only tokens that lead to one of the names count. So a path ends as soon as one name is left.
 */
export async function sharesOf(names: string[], prefix: string, next: NextTokens): Promise<Map<string, number>> {
  const shares = new Map(names.map((name) => [name, 0]));
  const paths = new Map([["", 1]]);
  const reachable = (written: string) => names.filter((name) => leadsTo(written, prefix + name));
  while (paths.size > 0) {
    // The shortest first, so that the several ways to spell one text have been added up when it is followed.
    const [written, share] = [...paths].reduce((a, b) => (b[0].length < a[0].length ? b : a));
    paths.delete(written);
    const left = reachable(written);
    const tokens = left.length > 1 && share > NEGLIGIBLE ? await next(written) : [];
    const steps = tokens.filter(({ token }) => token !== "" && reachable(written + token).length > 0);
    const total = probabilityOf(steps);
    if (total === 0) for (const name of left) shares.set(name, (shares.get(name) ?? 0) + share / left.length);
    else
      for (const { token, logprob } of steps)
        paths.set(written + token, (paths.get(written + token) ?? 0) + (share * Math.exp(logprob)) / total);
  }
  return shares;
}

function leadsTo(written: string, name: string): boolean {
  return name.startsWith(written) || (written.startsWith(name) && /^[^\w.-]/.test(written.slice(name.length)));
}
