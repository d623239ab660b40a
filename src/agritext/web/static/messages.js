// The service's commonest messages in Chinese, a line at a time. Any other stays in English.
const ROLES = { question: "问题", label: "类别", answer: "答案", abstract: "摘要", title: "标题", id: "编号" };
const role = (name) => ROLES[name] ?? name;
const columnsUsed = (list) =>
  list.replace(/(\w+) from "(.*?)"(, )?/g, (_, name, header, more) => `${role(name)}取自“${header}”列${more ? "，" : ""}`);

export const MESSAGES = [
  [/^Reading questions$/, "正在分类"],
  [/^Looking for wrong labels$/, "正在查找标错的行"],
  [/^Learning word vectors$/, "正在学习词向量"],
  [/^Training$/, "正在训练"],
  [/^Fine-tuning (.*)$/, "正在微调 $1"],
  [/^Digesting$/, "正在生成速览"],

  [/^(.*): ([\d,]+) rows; (.*)\.$/, (_, file, rows, list) => `${file}：${rows} 行；${columnsUsed(list)}。`],
  [/^(.*): read as (\S+)\. .*$/, "$1：按 $2 编码读取。"],
  [/^(.*): the header is row (\d+)\.$/, "$1：表头在第 $2 行。"],
  [/^Left out ([\d,]+) rows with no (\w+)\.$/, (_, rows, name) => `已略去 ${rows} 个没有${role(name)}的行。`],
  [/^The labels (.*) are one class, (.*)\.$/, "类别 $1 已合并为 $2。"],
  [/^(\d+) rows are too few to trust .*$/, "只有 $1 行，太少了，模型及其得分都不可靠。"],
  [/^Too thin to trust, with under (\d+) rows: (.*)\.$/, "以下类别不足 $1 行，结果不可靠：$2。"],
  [/^Earlier answers will show their (.*)\.$/, "以往回答将显示：$1。"],
  [/^The model trained on every one of these .*$/, "这些问题模型全都学过，在新问题上得分会更低。"],
  [/^The model trained on ([\d,]+) of these .*\((.*) right\).*$/, "其中 $1 个问题模型已经学过，单独计分（准确率 $2），不计入其他指标。"],
  [/^Labels that the model never saw count as errors: (.*)\.$/, "模型没见过的类别按错误计：$1。"],

  [/^(.*): expected a column for the (\w+) \((.*)\)\.$/, (_, file, name, usual) => `${file}：没有找到${role(name)}列（${usual}）。`],
  [/^(.*): several columns could hold the (\w+): (.*)\.$/, (_, file, name, found) => `${file}：有多列可能是${role(name)}列：${found}。`],
  [/^(.*): several sheets could be meant: (.*)\.$/, "$1：有多个工作表可用：$2。"],
  [/^(.*): no sheet (.*)\. Found: (.*)\.$/, "$1：没有工作表 $2。现有：$3。"],
  [/^Found: (.*)\.$/, "现有的列：$1。"],
  [/^Name (?:the one that holds it|the right one|one), for example: (.*)$/, "请在选项中指定，例如：$1"],
  [/^Add that column, or name it with (.*)\.$/, "请添加该列，或在选项$1中指定。"],
  [/^They have the same name: rename one\.$/, "这些列同名，请给其中一列改名。"],
  [/^(.*): the file is empty\.$/, "$1：文件是空的。"],
  [/^(.*): expected text or a table, found other binary data\.$/, "$1：不是文本或表格文件。"],
  [/^(.*): cannot be opened as a workbook .*$/, "$1：无法作为工作簿打开。请另存为不带密码的 .xlsx 文件。"],
  [/^(.*): cannot be read as (\S+) .*$/, "$1：无法按 $2 编码读取。"],
  [/^Save it as UTF-8, or name its encoding, for example: (.*)$/, "请另存为 UTF-8，或在选项中指定，例如：$1"],
  [/^(.*), row (\d+): expected (\d+) cells as in the header, found (\d+)\.$/, "$1 第 $2 行：表头有 $3 列，这一行却有 $4 列。"],
  [/^Put quotation marks around a cell that holds (.*)\.$/, "请给含有 $1 的单元格加上引号。"],
  [/^(.*), row (\d+): expected at most ([\d,]+) characters, found ([\d,]+)\..*$/, "$1 第 $2 行：最多 $3 个字符，实际有 $4 个。请缩短或删除。"],
  [/^Expected two or more classes, found only (.*)\.$/, "至少需要两个类别，文件中只有 $1。"],
  [/^Expected two or more classes, found no row .*$/, "至少需要两个类别，但没有一行同时含有问题和类别。"],
  [/^Check which column holds the labels, and name it with (.*)\.$/, "请确认类别在哪一列，并在选项$1中指定。"],
  [/^\w+\[0\]: String should have at most (\d+) characters\.$/, "文字太长，最多 $1 个字符。"],
  [/^Something went wrong in the service\..*$/, "服务内部出错，详情见服务日志。"],

  [/^Themes rest on shared words alone.*$/, "语义模型未能下载，主题仅依据共同的词语划分，不能跨语言。"],
  [/^None of the ([\d,]+) records has a title or an abstract\.$/, "这 $1 条记录都没有标题或摘要。"],
  [/^Expected at least one paper to digest.*$/, "文件中没有找到论文。"],
  [/^the model cannot read the abstract's language$/, "模型不能读这种语言"],
  [/^the abstract is too short for the model$/, "摘要太短"],
  [/^the model's titles failed the checks.*$/, "模型生成的标题没有通过检查"],
];
