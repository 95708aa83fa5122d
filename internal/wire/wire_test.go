package wire

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheTokenWorksOnce(t *testing.T) {
	listener, err := Listen(0)
	require.NoError(t, err)
	defer listener.Close()
	dial := func(token string) int {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprintf("http://127.0.0.1:%d/messages", listener.Port), nil)
		require.NoError(t, err)
		request.Header = http.Header{
			"Authorization": {"Bearer " + token}, "Connection": {"Upgrade"}, "Upgrade": {"websocket"},
			"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		response.Body.Close()
		return response.StatusCode
	}
	assert.Equal(t, http.StatusForbidden, dial("wrong"))
	assert.Equal(t, http.StatusSwitchingProtocols, dial(listener.Token))
	assert.Equal(t, http.StatusForbidden, dial(listener.Token))
}
