package gdtext

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\x00", `\u0000`)

// Quote writes text as a string, on one line.
func Quote(text string) string { return `"` + escapes.Replace(text) + `"` }

// Unquote returns the content of a string or a StringName. It returns any other value as it is.
func Unquote(value string) string {
	rest, quoted := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(value, "&"), "@"), `"`)
	if !quoted {
		return value
	}
	if rest = strings.TrimSuffix(rest, `"`); !strings.Contains(rest, `\`) {
		return rest
	}
	var out strings.Builder
	var high rune
	for {
		plain, escape, _ := strings.Cut(rest, `\`)
		if out.WriteString(plain); escape == "" {
			return out.String()
		}
		rest = escape[1:]
		if i := strings.IndexByte("btnfr", escape[0]); i >= 0 {
			out.WriteByte("\b\t\n\f\r"[i])
		} else if r, digits := codePoint(escape); digits <= 0 {
			out.WriteByte(escape[0])
		} else if rest = rest[digits:]; r >= 0xd800 && r < 0xdc00 {
			high = r
		} else if utf16.IsSurrogate(r) {
			out.WriteRune(utf16.DecodeRune(high, r))
		} else {
			out.WriteRune(r)
		}
	}
}

// codePoint reads what follows a backslash. digits is 0 if that is neither u nor
// U, and -1 if its digits are wrong.
func codePoint(escape string) (r rune, digits int) {
	switch escape[0] {
	case 'u':
		digits = 4
	case 'U':
		digits = 6
	default:
		return 0, 0
	}
	if len(escape) > digits {
		if n, err := strconv.ParseUint(escape[1:1+digits], 16, 32); err == nil {
			return rune(n), digits
		}
	}
	return 0, -1
}

// quoted passes over the string that starts here.
func (p *parser) quoted() error {
	start := p.at
	for p.at++; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c == '"' {
			p.at++
			return nil
		} else if c == '\\' && p.at+1 < len(p.text) {
			p.at++
			if _, digits := codePoint(p.text[p.at:]); digits < 0 {
				return p.fail(p.at, `\%c needs hexadecimal digits; a plain backslash is written \\`, p.text[p.at])
			}
		}
	}
	return p.fail(start, "a string starts here and is never closed")
}
