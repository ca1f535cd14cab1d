import Papa from "papaparse";
import { download } from "./download";

/** A spreadsheet runs a cell that starts like this, also after leading space. */
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]/;

/** Saves a table as a file. Text that looks like a formula gets a leading apostrophe. */
export function downloadCsv(fileName: string, rows: (string | number)[][]) {
  const text = Papa.unparse(rows, { escapeFormulae: FORMULA, quotes: (cell) => typeof cell === "string" });
  // Without the byte order mark, Excel does not read the file as UTF-8.
  download(fileName, new Blob([Papa.BYTE_ORDER_MARK, text], { type: "text/csv" }));
}
