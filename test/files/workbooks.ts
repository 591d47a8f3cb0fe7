import { strToU8, zipSync } from 'fflate';

const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** A workbook from raw XML, for what other programs write and the test writer does not. */
export function rawWorkbook({ rows, strings = '', styles = '', properties = '', merges = [] }) {
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${RELATION}">${properties}<sheets><sheet name="Stock" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>
      <Relationship Id="a" Type="${RELATION}/worksheet" Target="/xl/worksheets/sheet1.xml"/>
      <Relationship Id="b" Type="${RELATION}/sharedStrings" Target="sharedStrings.xml"/>
      <Relationship Id="c" Type="${RELATION}/styles" Target="styles.xml"/></Relationships>`,
    'xl/sharedStrings.xml': `<sst>${strings}</sst>`,
    'xl/styles.xml': `<styleSheet>${styles}</styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${rows}</sheetData>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join('')}</worksheet>`,
  };
  const files = Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]));
  return Buffer.from(zipSync(files, { level: 1 }));
}

export const inlineCells = (...texts) =>
  texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('');
