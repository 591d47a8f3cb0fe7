/** 8, 12, 13 or 14 digits, the last of which is the GS1 check digit. */
export function isGtin(text: string): boolean {
  if (!/^(\d{8}|\d{12,14})$/.test(text)) return false;
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum += Number(text[at]) * ((text.length - at) % 2 === 0 ? 3 : 1);
  return sum % 10 === 0;
}
