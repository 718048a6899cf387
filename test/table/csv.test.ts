import { gunzipSync, gzipSync, zstdCompressSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { expectError, readContent, writeBytes, writeText } from "./support.ts";

const CLEAN = { price: [1.5, 20, 1234.25], stock: [7, 8, 30] };

describe("a file as people save it gives the clean file's columns", () => {
  test.each([
    ["clean", "item,price,stock\nA,1.5,7\nB,20,8\nC,1234.25,30\n"],
    ["CRLF, a BOM, no last line ending", "\ufeffprice,stock\r\n1.5,7\r\n20,8\r\n1234.25,30"],
    ["CR", "price,stock\r1.5,7\r20,8\r1234.25,30\r"],
    ["mixed line endings", 'price,stock\r\n1.5,"7"\r\n20,8\r1234.25,30\n'],
    ["tabs", "item\tprice\tstock\nA, a\t1.5\t7\nB, b\t20\t8\nC, c\t1234.25\t30\n"],
    ["semicolons and decimal commas", "price;stock\n1,5;7\n20;8\n1.234,25;30\n"],
    ["pipes", "price|stock\n1.5|7\n20|8\n1234.25|30\n"],
    ["a sep= line", "sep=:\nprice:stock\n1.5:7\n20:8\n1234.25:30\n"],
    ["spaces before quotes", 'item, price, stock\n"A, a", 1.5, 7\n"B", 20, 8\n"C", "1,234.25", 30\n'],
    ["currency", 'price,stock\n$1.50,7\n$20.00,8\n"$1,234.25",30\n'],
    ["line breaks in cells", 'item,price,stock\n"A\n\n1,2,3",1.5,7\n"B ""b""",20,8\nC,1234.25,30\n'],
    ["titles", "Stock list\nMade on 3 May, by hand\n\nitem,price,stock\nA,1.5,7\nB,20,8\nC,1234.25,30\n"],
    ["padded titles", "Stock list,,\n,,\nitem,price,stock\nA,1.5,7\nB,20,8\nC,1234.25,30\n"],
    ["metadata", "Shop,North\nRows,3\n\nprice,stock\n1.5,7\n20,8\n1234.25,30\n"],
    ["comments", "# made by hand, in May\nprice,stock\n1.5,7\n# checked\n20,8\n1234.25,30\n"],
    ["NumPy's header", "# price,stock\n1.5,7\n20,8\n1234.25,30\n"],
    ["units", "item,price,stock\n,(USD),(boxes)\nA,1.5,7\nB,20,8\nC,1234.25,30\n"],
    ["a header in two rows", "Shop,Shop,Shop\nitem,price,stock\nA,1.5,7\nB,20,8\nC,1234.25,30\n"],
    ["empty rows", "price,stock\n\n1.5,7\n,\n20,8\n  \n1234.25,30\n\n\n"],
    ["a repeated header", "price,stock\n1.5,7\nprice,stock\n20,8\n1234.25,30\n"],
    ["trailing delimiters", "price,stock\n1.5,7,\n20,8,,\n1234.25,30,\n"],
    ["totals", "item,price,stock\nA,1.5,7\nB,20,8\nC,1234.25,30\nTotal,1255.75,45\n"],
    ["totals first", "item,price,stock\nTotal,1255.75,45\nA,1.5,7\nB,20,8\nC,1234.25,30\n"],
    ["a total's label among numbers", "price,stock\n1.5,7\n20,8\n1234.25,30\nTotal,45\n"],
    [
      "subtotals",
      "item,price,stock\nA,1.5,7\nB,20,8\nSubtotal,21.5,15\nC,1234.25,30\nSubtotal,1234.25,30\nGrand total,1255.75,45\n",
    ],
    ["footnotes", "price,stock\n1.5,7\n20,8\n1234.25,30\n\nSource: the shop\nAll rights reserved,\n"],
    ["R's write.table", '"item" "price" "stock"\n"1" "a, b" 1.5 7\n"2" "c, d" 20 8\n"3" "e, f" 1234.25 30\n'],
    ["NumPy's savetxt", "# price stock\n1.5 7\n20 8\n1234.25 30\n"],
    ["NumPy's savetxt below a comment", "# May sales\n# my shop\n# price stock\n1.5 7\n20 8\n1234.25 30\n"],
    ["a title with a year", "Year;2024;\nitem;price;stock\nA;1,5;7\nB;20;8\nC;1234,25;30\n"],
    ["a title with a year, as wide as the table", "Year,2024\nprice,stock\n1.5,7\n20,8\n1234.25,30\n"],
    ["R's row names", "price\tstock\nA\t1.5\t7\nB\t20\t8\nC\t1234.25\t30\n"],
  ])("%s", async (_, text) => {
    expect((await readContent(text)).columns).toEqual(CLEAN);
  });

  const gzipMembers = Buffer.concat([gzipSync("x\n1\n"), gzipSync("5\n")]);

  test.each([
    ["data.csv.gz", gzipMembers],
    ["data.csv.zst", zstdCompressSync("x\n1\n5\n")],
    ["utf-16le.txt", Buffer.from("\ufeffé\tx\na\t1\nb\t5\n", "utf16le")],
    ["utf-16be.txt", Buffer.from("\ufeffé\tx\na\t1\nb\t5\n", "utf16le").swap16()],
    ["one-number.txt", '"name" "x"\n"1" "a" 1\n"2" "b" 5\n'],
    ["unquoted.txt", "name x\na 1\nb 5\n"],
    ["apostrophes.csv", "name,x\n'Round Midnight,1\nJammin',5\n"],
    ["multiline.csv", 'x,note\n1,"say ""a""\n1,5\n2"\n5,"b;""c""\n3,25\n"\n'],
    ["multiline-first.csv", 'note,x\n"say ""a""\n7\n",1\n"""\n3",5\n'],
  ])("%s", async (file, content) => {
    expect((await readContent(content, { file })).columns).toEqual({ x: [1, 5] });
  });

  test("gzip members without Node's zlib", async ({ onTestFinished }) => {
    const spy = vi.spyOn(process, "getBuiltinModule").mockReturnValue(undefined);
    onTestFinished(() => spy.mockRestore());
    expect((await readContent(gzipMembers)).columns).toEqual({ x: [1, 5] });
    await expectError(readContent(gzipSync("x\n1\n5\n".repeat(9)).subarray(0, 14)), "CORRUPT_FILE");
  });
});

test("a comment of other words does not name the columns", async () => {
  expect((await readContent("# my data\n5 100 7\n9 200 4\n")).table.columnNames).toEqual([
    "column1",
    "column2",
    "column3",
  ]);
});

test("rejects a row past the column limit before splitting it", async () => {
  await expectError(readContent(`a,x\np,1\nq,2${",".repeat(300_000)}\n`), "COLUMN_LIMIT", "line 3");
});

describe("written back, only the new column differs", () => {
  test.each([
    [
      "spellings",
      'id,x\r\n007,1.50\r\n"=A1",NA\n008,+2',
      'id,x,cluster\r\n007,1.50,0\r\n"=A1",NA,\n008,+2,2',
    ],
    ["a BOM and sep=", "\ufeffsep=;\na;x\np;1,5\n", "\ufeffsep=;\na;x;cluster\np;1,5;0\n"],
    ["line breaks in cells", 'x,"a\nb"\n5,"p\r\n\nq"\n7,r\n', 'x,"a\nb",cluster\n5,"p\r\n\nq",0\n7,r,1\n'],
    ["short and long rows", "x,a,b\n5,p,q\n7,p\n9,p,q,,\n", "x,a,b,cluster\n5,p,q,0\n7,p,,1\n9,p,q,2,,\n"],
    [
      "titles, gaps and totals",
      "Title\n\na,x\np,5\n\nq,7\nTotal,12\n",
      "Title\n\na,x,cluster\np,5,0\n\nq,7,1\nTotal,12,\n",
    ],
    [
      "aligned columns",
      "   x    y\n 1.5    2\n  NA    3\n 4.5    7\n",
      "   x    y cluster\n 1.5    2 0\n  NA    3 NA\n 4.5    7 2\n",
    ],
    ["no header", "5\r7\r", "5,0\r7,1\r"],
    ["one column with decimal commas", "x\n1,5\n2,25\n", "x;cluster\n1,5;0\n2,25;1\n"],
  ])("%s", async (_, text, expected) => {
    expect(await writeText(text)).toBe(expected);
  });

  test("in its own encoding", async () => {
    const encodeLatin1 = (text: string) => Buffer.from(text, "latin1");
    expect(await writeBytes(encodeLatin1("a,x\n\x80\xe9,5\n"), { encoding: "windows-1252" })).toEqual(
      encodeLatin1("a,x,cluster\n\x80\xe9,5,0\n"),
    );
    const encodeUtf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
    expect(await writeBytes(encodeUtf16("é\tx\np\t5\n"))).toEqual(encodeUtf16("é\tx\tcluster\np\t5\t0\n"));
  });

  test("gzipped", async () => {
    expect(gunzipSync(await writeBytes("x\n5\n", { out: "out.csv.gz" })).toString()).toBe("x,cluster\n5,0\n");
  });
});
