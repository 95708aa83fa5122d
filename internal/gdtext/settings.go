package gdtext

import (
	"iter"
	"strings"
)

// Settings yields the entries of a settings file in order, each under its full
// name, such as "application/config/name".
func (f *File) Settings() iter.Seq2[string, Entry] {
	return func(yield func(string, Entry) bool) {
		for _, s := range f.Sections {
			for _, e := range s.Props {
				if !yield(strings.TrimPrefix(s.Tag+"/"+e.Key, "/"), e) {
					return
				}
			}
		}
	}
}

// SetSetting sets a "section/key". With an empty value it removes the key, and
// the section too if that leaves it empty.
func (f *File) SetSetting(name, value string) {
	tag, key, _ := strings.Cut(name, "/")
	var home *Section
	f.Keep(func(s *Section) bool {
		if s.Tag != tag {
			return true
		}
		has := s.Props.Find(key) != nil
		if has || home == nil {
			home = s
		}
		if has && value == "" {
			first := s.Props[0]
			if s.Props.Delete(key); len(s.Props) == 0 {
				return false
			}
			if next := &s.Props[0]; first.Key == key && strings.HasPrefix(first.head, f.eol+f.eol) && strings.HasPrefix(next.head, f.eol+next.Key) {
				next.head = f.eol + next.head // The blank line below the header stays.
			}
		}
		return true
	})
	if value == "" {
		return
	}
	if home == nil {
		home = &Section{Tag: tag}
		f.Sections = append(f.Sections, home)
	}
	home.Props.Set(key, value, nil)
}
