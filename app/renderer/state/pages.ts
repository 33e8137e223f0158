import type { TextPage } from '../../contract/verdict.ts';

/** The first `count` pages of a long text, as one. */
export async function readPages(
  readPage: (offset?: number) => Promise<TextPage>,
  count: number,
): Promise<TextPage> {
  let whole = await readPage();
  for (let read = 1; read < count && whole.next !== null; read++) {
    const { text, next } = await readPage(whole.next);
    whole = { text: whole.text + text, next };
  }
  return whole;
}
