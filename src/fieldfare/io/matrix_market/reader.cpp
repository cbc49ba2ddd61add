#include "fieldfare/io/matrix_market/reader.hpp"

#include <array>
#include <exception>
#include <limits>
#include <utility>

#include "fieldfare/base/text.hpp"
#include "fieldfare/io/matrix_market/words.hpp"

namespace fieldfare::io::matrix_market {
namespace {

constexpr std::size_t piece_bytes = 1 << 20;
constexpr Index largest_int = std::numeric_limits<int>::max();

enum class Field { real, integer, complex, pattern };

struct Header {
  bool coordinate = true;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  Index rows = 0, columns = 0, entries = 0;

  /// Of an array: where the listed part of a column begins.
  [[nodiscard]] Index first_row(Index column) const {
    return symmetry == Symmetry::general ? 0 : column + (symmetry == Symmetry::skew ? 1 : 0);
  }
};

/// What is wrong with a line. Whoever catches it knows which.
struct Complaint {
  std::string message;
};

[[noreturn]] void complain_of_word(const Words& words, std::string_view expected) {
  constexpr std::size_t most_shown = 40;
  if (words.done()) throw Complaint{std::format("the line ends where {} should be. Is the file cut off?", expected)};
  throw Complaint{std::format("expected {}, but found {:?}.", expected, words.peek().substr(0, most_shown))};
}

Index take_integer(Words& words, std::string_view what, Index least, Index most) {
  const Words before = words;
  const std::optional<Index> value = words.integer();
  if (!value || *value < least || *value > most)
    complain_of_word(before, std::format("{} from {} to {}", what, least, most));
  return *value;
}

double take_real(Words& words, std::string_view what) {
  const std::optional<double> value = words.real();
  if (!value) complain_of_word(words, what);
  return *value;
}

std::size_t take_choice(Words& words, std::initializer_list<std::string_view> names) {
  const auto found = std::ranges::find(names, lower_case(words.peek()));
  if (found == names.end()) complain_of_word(words, joined(names, " or ", "\"{}\""));
  words.word();
  return found - names.begin();
}

Header parse_banner(std::string_view line) {
  if (line.starts_with("\x1f\x8b")) throw Complaint{"this file is compressed. Unpack it first, with gunzip or tar."};
  if (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff"))
    throw Complaint{"this is UTF-16. Save it as UTF-8."};
  Words words(line);
  if (!lower_case(words.word()).ends_with("%matrixmarket")) {
    throw Complaint{"this is not a Matrix Market file. One begins like: %%MatrixMarket matrix coordinate real general"};
  }
  take_choice(words, {"matrix"});
  Header header;
  header.coordinate = take_choice(words, {"coordinate", "array"}) == 0;
  constexpr std::array fields{Field::real, Field::real, Field::integer, Field::integer, Field::complex, Field::pattern};
  header.field = fields[take_choice(words, {"real", "double", "integer", "unsigned-integer", "complex", "pattern"})];
  header.symmetry = static_cast<Symmetry>(take_choice(words, {"general", "symmetric", "skew-symmetric", "hermitian"}));
  if (header.field == Field::pattern && !header.coordinate)
    throw Complaint{"an array needs values, but this is a pattern."};
  return header;
}

void parse_sizes(Words words, Header& header) {
  header.rows = take_integer(words, "a number of rows", 0, largest_int);
  header.columns = take_integer(words, "a number of columns", 0, largest_int);
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    throw Complaint{
        std::format("only a square matrix can have a symmetry, but this is {} x {}.", header.rows, header.columns)};
  }
  const Index side = header.rows - header.first_row(0);
  header.entries = header.coordinate ? take_integer(words, "a number of entries", 0, std::numeric_limits<Index>::max())
                   : header.symmetry == Symmetry::general ? header.rows * header.columns
                                                          : side * (side + 1) / 2;
  if (!words.done()) complain_of_word(words, "the end of the line of sizes");
}

/// Some whole lines of the body, which one thread reads. Its line numbers count from 1.
struct Piece {
  std::string_view text;
  EntryList list;
  Index lines = 0;                         ///< That were read. The last is the one with the fault, if there is one.
  Index first_below = 0, first_above = 0;  ///< The lines of the first entries off the diagonal, or zero.
  std::exception_ptr fault;

  void parse(const Header& header) {
    const std::size_t most = std::ranges::count(text, '\n') + 1;
    list.rows.reserve(most);
    list.columns.reserve(most);
    list.real.reserve(most);
    for (std::string_view rest = text; !rest.empty();) {
      Words words(take_line(rest));
      ++lines;
      if (!words.done()) parse_entry(words, header);
    }
  }

  void parse_entry(Words& words, const Header& header) {
    if (header.coordinate) {
      list.rows.push_back(take_integer(words, "a row", 1, header.rows) - 1);
      list.columns.push_back(take_integer(words, "a column", 1, header.columns) - 1);
    }
    list.real.push_back(header.field == Field::pattern ? 1 : take_real(words, "a finite number"));
    if (header.field == Field::complex) list.imaginary.push_back(take_real(words, "a finite imaginary part"));
    if (!words.done()) complain_of_word(words, "the end of the entry, going by the file's first line");
    if (header.coordinate && header.symmetry != Symmetry::general) note_side(header.symmetry);
  }

  void note_side(Symmetry symmetry) {
    const int row = list.rows.back(), column = list.columns.back();
    if (row > column && first_below == 0) first_below = lines;
    if (row < column && first_above == 0) first_above = lines;
    const bool zero = list.real.back() == 0 && (list.imaginary.empty() || list.imaginary.back() == 0);
    if (row == column && symmetry == Symmetry::skew && !zero) {
      throw Complaint{"a skew-symmetric matrix has only zeros on its diagonal."};
    }
  }

  /// The line of its entry of that number, from zero.
  [[nodiscard]] Index line_of(Index entry) const {
    Index line = 0;
    for (std::string_view rest = text; entry >= 0; ++line) entry -= Words(take_line(rest)).done() ? 0 : 1;
    return line;
  }
};

std::vector<Piece> parse_pieces(std::string_view body, const Header& header, int threads) {
  std::vector<Piece> pieces;
  while (!body.empty()) {
    const std::size_t size = std::min(body.find('\n', piece_bytes), body.size() - 1) + 1;
    pieces.push_back({body.substr(0, size)});
    body.remove_prefix(size);
  }
#pragma omp parallel for num_threads(threads) schedule(dynamic) if (pieces.size() > 1)
  for (Piece& shared : pieces) {
    Piece piece{shared.text};  // Neighbours in the list share cache lines.
    try {
      piece.parse(header);
    } catch (...) {
      piece.fault = std::current_exception();
    }
    shared = std::move(piece);
  }
  return pieces;
}

/// An array lists its values column by column.
void place_array(const Header& header, std::vector<EntryList>& lists) {
  Index row = header.first_row(0), column = 0;
  for (EntryList& list : lists) {
    for (std::size_t k = 0; k < list.real.size(); ++k) {
      list.rows.push_back(row);
      list.columns.push_back(column);
      if (++row == header.rows) row = header.first_row(++column);
    }
  }
}

class FileParser {
 public:
  FileParser(std::string_view text, int threads) : rest_(text), threads_(threads) {}

  Entries parse() {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
    header_ = parse_banner(next_line([](const Words& words) { return words.peek().empty(); }));
    parse_sizes(Words(next_line([](const Words& words) { return words.done(); })), header_);

    Entries entries{header_.rows, header_.columns, header_.field == Field::complex, header_.symmetry};
    for (Piece& piece : parse_pieces(rest_, header_, threads_)) {
      check(piece);
      entries.pieces.push_back(std::move(piece.list));
    }
    if (listed_ < header_.entries) {
      throw Complaint{
          std::format("the file ends after {} of its {} entries. Is it cut off?", listed_, header_.entries)};
    }
    if (!header_.coordinate) place_array(header_, entries.pieces);
    return entries;
  }

  /// The last that was read, or the one with the fault.
  [[nodiscard]] int line() const { return std::min(line_, largest_int); }

 private:
  std::string_view next_line(auto is_skipped) {
    while (!rest_.empty()) {
      ++line_;
      if (const std::string_view line = take_line(rest_); !is_skipped(Words(line))) return line;
    }
    throw Complaint{line_ == 0 ? "the file is empty." : "the file ends before its line of sizes. Is it cut off?"};
  }

  void check(const Piece& piece) {
    const Index before = std::exchange(line_, line_ + piece.lines), room = header_.entries - listed_;
    if (piece.fault) std::rethrow_exception(piece.fault);
    if (std::ssize(piece.list.real) > room) {
      line_ = before + piece.line_of(room);
      throw Complaint{std::format("this entry is one more than the {} that the line of sizes gives.", header_.entries)};
    }
    listed_ += std::ssize(piece.list.real);
    if (first_below_ == 0 && piece.first_below > 0) first_below_ = before + piece.first_below;
    if (first_above_ == 0 && piece.first_above > 0) first_above_ = before + piece.first_above;
    if (first_below_ > 0 && first_above_ > 0) {
      line_ = std::max(first_below_, first_above_);
      throw Complaint{
          std::format("a file with a symmetry lists one triangle, but this entry and that of line {} lie on "
                      "opposite sides of the diagonal.\nIf it lists the whole matrix, end its first line "
                      "with \"general\".",
                      std::min(first_below_, first_above_))};
    }
  }

  std::string_view rest_;
  int threads_;
  Header header_;
  Index line_ = 0, listed_ = 0, first_below_ = 0, first_above_ = 0;
};

}  // namespace

Entries parse(std::string_view text, const std::string& file, int threads) {
  FileParser parser(text, threads);
  try {
    Entries entries = parser.parse();
    if (const std::string_view last = text.substr(text.rfind('\n') + 1); !Words(last).done()) {
      entries.warnings.push_back(
          {"no-last-newline",
           Origin{file, parser.line()}.prefix() +
               "the last line has no end. If the file was cut off there, its last number is wrong."});
    }
    return entries;
  } catch (const Complaint& complaint) {
    throw InputError({file, parser.line()}, complaint.message);
  }
}

}  // namespace fieldfare::io::matrix_market
