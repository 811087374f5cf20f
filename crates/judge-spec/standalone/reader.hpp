// Reads an input strictly. The code that follows it says what to read, and was made from a spec.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

typedef __int128 Number;
typedef std::vector<Number> Numbers;
typedef std::vector<std::pair<size_t, std::string>> Marks;

const Number LARGEST = Number(1000000000000000LL) * 1000000000000000LL;
const Number ENDLESS = (Number(1) << 125) - 1;

static std::string text;
static size_t at = 0, line = 1, token_line = 1, empty_rounds = 0;
static bool is_at_line_start = true;
static std::map<std::string, Number> word_values;
static std::map<Number, std::string> spellings;

inline void need(bool holds, const char *what) {
    if (!holds) {
        std::fprintf(stderr, "line %zu: expected %s\n", token_line, what);
        std::exit(43);
    }
}

inline void read_all() {
    char buffer[1 << 16];
    while (size_t bytes = std::fread(buffer, 1, sizeof buffer, stdin)) text.append(buffer, bytes);
}

// Arithmetic

inline Number absolute(Number a) { return a < 0 ? -a : a; }

inline Number defined(bool is_defined, Number value) {
    need(is_defined && absolute(value) < ENDLESS, "values for which the rules can be worked out");
    return value;
}

inline Number add(Number a, Number b) { return defined(true, a + b); }
inline Number subtract(Number a, Number b) { return defined(true, a - b); }
inline Number least(Number a, Number b) { return a < b ? a : b; }
inline Number greatest(Number a, Number b) { return a < b ? b : a; }
inline Number matches(Number a, Number b) { return a == b; }

inline Number common_divisor(Number a, Number b) { return b == 0 ? absolute(a) : common_divisor(b, a % b); }

inline Number multiply(Number a, Number b) {
    defined(b == 0 || absolute(a) <= ENDLESS / absolute(b), 0);
    return defined(true, a * b);
}

inline Number divide(Number a, Number b) {
    defined(b != 0, 0);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

inline Number modulo(Number a, Number b) {
    defined(b != 0, 0);
    return (a % b + absolute(b)) % b;
}

inline Number power(Number base, Number exponent) {
    Number value = defined(exponent >= 0, 1);
    for (Number left = least(exponent, 200 + exponent % 2); left > 0; left--) value = multiply(value, base);
    return value;
}

// Tokens and lines

inline std::string next_token(const char *name, bool takes_spaces) {
    token_line = line;
    need(at < text.size() && (is_at_line_start || text[at++] == ' '), name);
    is_at_line_start = false;
    const size_t start = at;
    at = std::min(text.size(), text.find_first_of(takes_spaces ? "\n\r\t\f" : " \n\r\t\f", at));
    return text.substr(start, at - start);
}

inline void end_line() {
    token_line = line;
    need(at < text.size() && text[at] == '\n', "the end of the line");
    at++, line++, is_at_line_start = true;
}

// In units of ten to the power of minus `scale`.
inline Number read_number(const char *name, size_t scale, size_t fewest_decimals) {
    std::string digits = next_token(name, false);
    const bool is_negative = !digits.empty() && digits[0] == '-';
    digits.erase(0, is_negative);
    const size_t whole = std::min(digits.find('.'), digits.size());
    need(whole > 0 && (whole == 1 || digits[0] != '0') && whole + 1 != digits.size(), name);
    digits.erase(whole, 1);
    need(digits.size() >= whole + fewest_decimals && digits.size() <= whole + scale, name);
    digits.resize(whole + scale, '0');
    Number units = 0;
    for (char digit : digits) {
        need(digit >= '0' && digit <= '9', name);
        units = least(10 * units + (digit - '0'), 2 * LARGEST);
    }
    need(!is_negative || units != 0, name);
    return is_negative ? -units : units;
}

inline Number value_of(const std::string &word) {
    const Number value = word_values.emplace(word, word_values.size()).first->second;
    spellings.emplace(value, word);
    return value;
}

// Places count from 1. Where there is no such place, the value is 0.
template <class Items> Number at_place(const Items &items, Number place) {
    return place >= 1 && place <= Number(items.size()) ? items[place - 1] : 0;
}

// Below 0 if `a` is less than `b`. Only `a` is from the input.
inline int compare_integers(const std::string &a, const std::string &b) {
    const bool is_negative = a[0] == '-';
    const bool are_digits = a.find_first_not_of("0123456789", is_negative) == std::string::npos;
    need(a == "0" || (a[is_negative] >= '1' && are_digits), "an integer");
    if (is_negative != (b[0] == '-')) return is_negative ? -1 : 1;
    const int order = a.size() == b.size() ? a.compare(b) : a.size() < b.size() ? -1 : 1;
    return is_negative ? -order : order;
}

// Of a regular expression: whether a word may end here, and where each letter leads.
typedef std::pair<bool, std::map<int, size_t>> State;

inline bool is_accepted(const std::string &word, const std::vector<State> &states) {
    size_t state = 0;
    for (char letter : word) {
        if (!states[state].second.count(letter)) return false;
        state = states[state].second.at(letter);
    }
    return states[state].first;
}

inline bool has_marks(const Marks &marks) {
    const std::string rest = text.substr(at, text.find_first_of("\n\r", at) - at) + " ";
    for (const auto &mark : marks) {
        size_t start = 0;
        for (size_t place = 0; place < mark.first && start < rest.size(); place++) start = rest.find(' ', start) + 1;
        if (rest.compare(start, mark.second.size() + 1, mark.second + " ") != 0) return false;
    }
    return true;
}

inline bool is_at_row_end() { return at == text.size() || text[at] == '\n' || text[at] == '\r'; }

inline void count_round() { need(empty_rounds++ < text.size() + 10000000, "fewer empty rounds"); }

// What properties share. A list's `cells` are rows of `width` values, and `size` is a graph's vertices.

inline bool is_within(const Numbers &cells, Number highest) {
    return std::all_of(cells.begin(), cells.end(), [&](Number it) { return it >= 1 && it <= highest; });
}

inline size_t highest_degree(const Numbers &ends) {
    std::vector<size_t> degrees(ends.size() + 2);
    for (Number end : ends) degrees[end]++;
    return *std::max_element(degrees.begin(), degrees.end());
}

inline Numbers ranks(const std::string &word, const std::string &letters) {
    Numbers all;
    for (char letter : word) all.push_back(letters.find(letter) + 1);
    return all;
}
