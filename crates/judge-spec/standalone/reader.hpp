// Reads an input strictly. The code that follows it says what to read, and was made from a spec.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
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

// These twelve bases decide every number below 2^64.
inline bool is_prime(Number number) {
    if (number < 2 || number >> 64) return false;
    const unsigned __int128 n = number;
    for (unsigned base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % base == 0) return n == base;
        unsigned __int128 odd = n - 1, value = 1, square = base;
        while (odd % 2 == 0) odd /= 2;
        for (unsigned __int128 left = odd; left; left /= 2, square = square * square % n) {
            if (left % 2) value = value * square % n;
        }
        bool passes = value == 1;
        for (; odd < n - 1; odd *= 2, value = value * value % n) passes |= value == n - 1;
        if (!passes) return false;
    }
    return true;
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
    return word_values.emplace(word, word_values.size()).first->second;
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

// Properties. A list's `cells` are rows of `width` values, and `size` is a graph's vertices.

inline bool is_distinct(const Numbers &cells, size_t width, Number) {
    std::vector<Numbers::const_iterator> rows;
    for (auto row = cells.begin(); row != cells.end(); row += width) rows.push_back(row);
    const auto is_before = [&](Numbers::const_iterator a, Numbers::const_iterator b) {
        return std::lexicographical_compare(a, a + width, b, b + width);
    };
    std::sort(rows.begin(), rows.end(), is_before);
    for (size_t row = 1; row < rows.size(); row++) {
        if (!is_before(rows[row - 1], rows[row])) return false;
    }
    return true;
}

inline bool is_within(const Numbers &cells, Number highest) {
    return std::all_of(cells.begin(), cells.end(), [&](Number it) { return it >= 1 && it <= highest; });
}

inline bool is_sorted(const Numbers &cells, size_t, Number) { return std::is_sorted(cells.begin(), cells.end()); }
inline bool is_increasing(const Numbers &cells, size_t, Number) { return is_sorted(cells, 1, 0) && is_distinct(cells, 1, 0); }
inline bool is_permutation(const Numbers &cells, size_t, Number) { return is_within(cells, cells.size()) && is_distinct(cells, 1, 0); }

inline bool is_simple(Numbers ends, size_t, Number size) {
    for (size_t edge = 0; edge < ends.size(); edge += 2) {
        if (ends[edge] == ends[edge + 1]) return false;
        if (ends[edge] > ends[edge + 1]) std::swap(ends[edge], ends[edge + 1]);
    }
    return is_within(ends, size) && is_distinct(ends, 2, 0);
}

inline bool is_connected(const Numbers &ends, size_t, Number size) {
    if (!is_within(ends, size) || size > Number(ends.size() / 2 + 1)) return false;
    std::vector<size_t> leaders(greatest(size, 0) + 1);
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](size_t vertex) {
        while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
        return vertex;
    };
    for (size_t edge = 0; edge < ends.size(); edge += 2) {
        const size_t u = leader(ends[edge]), v = leader(ends[edge + 1]);
        leaders[std::max(u, v)] = std::min(u, v);
        size -= u != v;
    }
    return size <= 1;
}

inline bool is_tree(const Numbers &ends, size_t, Number size) {
    return is_connected(ends, 2, size) && Number(ends.size() / 2) == greatest(size - 1, 0);
}

inline size_t highest_degree(const Numbers &ends) {
    std::vector<size_t> degrees(ends.size() + 2);
    for (Number end : ends) degrees[end]++;
    return *std::max_element(degrees.begin(), degrees.end());
}

inline bool is_path(const Numbers &ends, size_t, Number size) { return is_tree(ends, 2, size) && highest_degree(ends) <= 2; }
inline bool is_star(const Numbers &ends, size_t, Number size) { return is_tree(ends, 2, size) && highest_degree(ends) == ends.size() / 2; }

// Vertices that nothing enters are taken away, until no edge is left.
inline bool is_acyclic(const Numbers &ends, size_t, Number size) {
    std::map<Number, Numbers> leaving;
    std::map<Number, size_t> entering;
    for (size_t edge = 0; edge < ends.size(); edge += 2) {
        leaving[ends[edge]].push_back(ends[edge + 1]);
        entering[ends[edge + 1]]++;
    }
    Numbers ready;
    for (const auto &vertex : leaving) {
        if (!entering.count(vertex.first)) ready.push_back(vertex.first);
    }
    size_t removed = 0;
    for (size_t next = 0; next < ready.size(); next++) {
        for (Number to : leaving[ready[next]]) {
            removed++;
            if (--entering[to] == 0) ready.push_back(to);
        }
    }
    return is_within(ends, size) && 2 * removed == ends.size();
}

// `pairs` has each opening bracket before its partner.
inline bool is_balanced(const std::string &word, const std::string &pairs) {
    std::string open;
    for (char letter : word) {
        const size_t place = pairs.find(letter);
        if (place == std::string::npos) continue;
        if (place % 2 == 0) open.push_back(pairs[place + 1]);
        else if (open.empty() || open.back() != letter) return false;
        else open.pop_back();
    }
    return open.empty();
}

inline Numbers ranks(const std::string &word, const std::string &letters) {
    Numbers all;
    for (char letter : word) all.push_back(letters.find(letter) + 1);
    return all;
}
