package download

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPlainHTTPIsOnlyForThisMachine(t *testing.T) {
	for address, ok := range map[string]bool{
		"https://mirror.example": true, "http://[::1]:1": true, "http://mirror.example": false, "file:///x": false,
	} {
		parsed, err := url.Parse(address)
		require.NoError(t, err)
		assert.Equal(t, ok, Client{}.checkRedirect(&http.Request{URL: parsed}, nil) == nil, address)
	}
}
