declare module 'gs1-barcode-parser-mod' {
  const parser: { parseBarcode(text: string): { parsedCodeItems: { ai: string; raw: string }[] } };
  export default parser;
}
