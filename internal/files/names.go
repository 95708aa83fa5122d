package files

import "regexp"

var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// IsDeviceName reports whether Windows takes a file's name for a device, as it does "nul.png".
func IsDeviceName(name string) bool { return deviceName.MatchString(name) }
