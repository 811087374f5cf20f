// Compares tokens as judge does, and speaks as testlib does: `checker INPUT OUTPUT ANSWER`.
// TOLERANCE is below 0 if there is none.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

static bool is_number(const std::string &token, double &value) {
    char *end = nullptr;
    value = std::strtod(token.c_str(), &end);
    return end == token.c_str() + token.size() && token.find_first_of("xX") == std::string::npos;
}

static bool is_integer(const std::string &token) {
    return token.find_first_not_of("-0123456789") == std::string::npos;
}

static std::string folded(std::string token) {
    for (char &letter : token)
        if (IGNORE_CASE) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return token;
}

static bool agree(const std::string &found, const std::string &expected) {
    const bool same = folded(found) == folded(expected);
    double value = 0, right = 0;
    if (TOLERANCE < 0 || !is_number(found, value)) return same;
    if (std::isnan(value)) return false;
    if (!is_number(expected, right) || !std::isfinite(right)) return same;
    if (is_integer(found) && is_integer(expected)) return same || (value == 0 && right == 0);
    return std::fabs(value - right) <= (TOLERANCE + 1e-15) * std::max(std::fabs(right), 1.0);
}

int main(int count, char **arguments) {
    if (count < 4) return 3;
    std::ifstream output(arguments[2]), answer(arguments[3]);
    for (long token = 1;; token++) {
        std::string found, expected;
        const bool has_found = bool(output >> found), has_expected = bool(answer >> expected);
        if (!has_found && !has_expected) break;
        if (has_found != has_expected || !agree(found, expected)) {
            std::cerr << "wrong answer token " << token << " differs\n";
            return 1;
        }
    }
    std::cerr << "ok the tokens agree\n";
}
