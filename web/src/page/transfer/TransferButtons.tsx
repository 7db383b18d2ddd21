export function TransferButtons() {
  return null;
}
