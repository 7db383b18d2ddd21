enum Floor {
  Ground = "ground",
  Top = "top",
}

/**
 * Book a room.
 * @param room Its number.
 * @returns Who has it.
 */
export function book(room: number, floor: Floor, hours = 1, note?: string): string {
  return `Ann has room ${room} on the ${floor} floor for ${hours}${note ?? ""}`;
}
