/** Drops a file on the editor, which is the one part of the page that could take it for itself. */
export async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.getByRole("textbox", { name: "Source code" }).dispatchEvent("drop", { dataTransfer });
}
